package podcast

import (
	"slices"
	"strings"
)

// Separator parts a category from its subcategory.
const Separator = " > "

// Categories are Apple's, each followed by its subcategories, as in "Arts > Books".
var Categories = expand(
	"Arts: Books, Design, Fashion & Beauty, Food, Performing Arts, Visual Arts",
	"Business: Careers, Entrepreneurship, Investing, Management, Marketing, Non-Profit",
	"Comedy: Comedy Interviews, Improv, Stand-Up",
	"Education: Courses, How To, Language Learning, Self-Improvement",
	"Fiction: Comedy Fiction, Drama, Science Fiction",
	"Government",
	"Health & Fitness: Alternative Health, Fitness, Medicine, Mental Health, Nutrition, Sexuality",
	"History",
	"Kids & Family: Education for Kids, Parenting, Pets & Animals, Stories for Kids",
	"Leisure: Animation & Manga, Automotive, Aviation, Crafts, Games, Hobbies, Home & Garden, Video Games",
	"Music: Music Commentary, Music History, Music Interviews",
	"News: Business News, Daily News, Entertainment News, News Commentary, Politics, Sports News, Tech News",
	"Religion & Spirituality: Buddhism, Christianity, Hinduism, Islam, Judaism, Religion, Spirituality",
	"Science: Astronomy, Chemistry, Earth Sciences, Life Sciences, Mathematics, Natural Sciences, Nature, Physics, Social Sciences",
	"Society & Culture: Documentary, Personal Journals, Philosophy, Places & Travel, Relationships",
	"Sports: Baseball, Basketball, Cricket, Fantasy Sports, Football, Golf, Hockey, Rugby, Running, Soccer, Swimming, Tennis, Volleyball, Wilderness, Wrestling",
	"Technology",
	"True Crime",
	"TV & Film: After Shows, Film History, Film Interviews, Film Reviews, TV Reviews",
)

func expand(lines ...string) (all []string) {
	for _, line := range lines {
		top, under, divided := strings.Cut(line, ": ")
		if all = append(all, top); divided {
			for name := range strings.SplitSeq(under, ", ") {
				all = append(all, top+Separator+name)
			}
		}
	}
	return all
}

// Levels returns a category's name and, if it has one, its subcategory's.
func Levels(category string) []string { return strings.Split(category, Separator) }

// Category returns Apple's category for the narrowest of some names, broad to narrow, that is one of Apple's.
func Category(names ...string) string {
	for _, name := range slices.Backward(names) {
		for _, category := range Categories {
			if levels := Levels(category); strings.EqualFold(levels[len(levels)-1], strings.TrimSpace(name)) {
				return category
			}
		}
	}
	return ""
}
