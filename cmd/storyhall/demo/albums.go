package demo

import (
	"bytes"
	"maps"

	"storyhall/internal/client"
)

// album is a sample album. Once it is published, it has its ids.
type album struct {
	title, author, lang, category, intro string
	terms                                object
	titles                               []string

	id     string
	tracks []string
}

func paid(price, discount int) object {
	return object{"access": "paid", "price": price, "discount_percent": discount, "free_tracks": 1}
}

// The books are in the public domain. What one hears is music made by melody.
var samples = []album{
	{title: "Rain on the Roof", lang: "en", category: "sleep", intro: "Slow tunes for the last half hour of the day.", titles: []string{"First drops", "Steady rain", "After the storm"}},
	{title: "茶馆小调", lang: "zh", category: "folk", intro: "一壶茶的工夫，听几支五声音阶的小曲。", titles: []string{"开门迎客", "续水", "打烊"}},
	{title: "Aesop's Fables", author: "Aesop", lang: "en", category: "fairy-tales", intro: "Short tales in which animals make our mistakes for us.", titles: []string{"The Fox and the Grapes", "The Hare and the Tortoise", "The North Wind and the Sun"}},
	{title: "唐诗三百首", author: "蘅塘退士 编", lang: "zh", category: "poetry", intro: "每天一首，从床前明月读到大漠孤烟。", titles: []string{"静夜思", "春晓", "登鹳雀楼"}},
	{title: "The Time Machine", author: "H. G. Wells", lang: "en", category: "science-fiction", terms: object{"access": "paid", "sold_as": "track", "price": 200, "free_tracks": 1}, intro: "An inventor travels eight hundred thousand years ahead, and does not like what became of us.", titles: []string{"The Machine", "The Time Traveller Returns", "In the Golden Age"}},
	{title: "聊斋志异", author: "蒲松龄", lang: "zh", category: "short-stories", terms: object{"access": "vip", "price": 1500, "free_tracks": 1}, intro: "狐仙花妖，书生夜读。灯下听一则，窗外似有人。", titles: []string{"画皮", "聂小倩", "崂山道士"}},
	{title: "Alice's Adventures in Wonderland", author: "Lewis Carroll", lang: "en", category: "fairy-tales", terms: paid(1200, 0), intro: "A girl follows a rabbit underground, where nobody will give her a straight answer.", titles: []string{"Down the Rabbit-Hole", "The Pool of Tears", "A Caucus-Race and a Long Tale"}},
	{title: "紅樓夢", author: "曹雪芹", lang: "zh", category: "classics", terms: object{"access": "paid", "price": 3900, "free_tracks": 1, "free_seconds": 10}, intro: "大觀園裡的一場盛筵，和它散去的樣子。", titles: []string{"甄士隱夢幻識通靈", "冷子興演說榮國府", "林黛玉拋父進京都"}},
	{title: "Pride and Prejudice", author: "Jane Austen", lang: "en", category: "romance", terms: object{"access": "vip", "price": 1800, "free_tracks": 1}, intro: "Two clever people take a whole novel to admit that they were wrong about each other.", titles: []string{"Netherfield Is Let", "The Assembly", "A Walk in the Mud"}},
	{title: "西游记", author: "吴承恩", lang: "zh", category: "storytelling", terms: paid(2600, 0), intro: "师徒四人一路向西，九九八十一难，难难都有妖怪等着。", titles: []string{"灵根育孕源流出", "悟彻菩提真妙理", "四海千山皆拱伏"}},
	{title: "The Adventures of Sherlock Holmes", author: "Arthur Conan Doyle", lang: "en", category: "mystery", terms: paid(1890, 15), intro: "Twelve cases from Baker Street, each solved by noticing what everyone else merely saw.", titles: []string{"A Scandal in Bohemia", "The Red-Headed League", "A Case of Identity", "The Speckled Band"}},
	{title: "三国演义", author: "罗贯中", lang: "zh", category: "storytelling", terms: paid(2900, 20), intro: "从桃园结义到三分归晋，一百年的金戈铁马与人心向背。", titles: []string{"宴桃园豪杰三结义", "张翼德怒鞭督邮", "议温明董卓叱丁原", "谋董贼孟德献刀"}},
}

func init() {
	add(10, func(s *stage) {
		for i, a := range samples {
			fields := object{"title": a.title, "author": a.author, "lang": a.lang, "category_id": a.category, "intro": a.intro}
			maps.Copy(fields, a.terms)
			a.id = s.create(s.creator, "POST /albums", fields)
			s.call(s.creator, "PUT /albums/"+a.id+"/cover", client.Body{Reader: bytes.NewReader(landscape(i)), Type: "image/jpeg"}, nil)
			for j, title := range a.titles {
				form := client.Form("track.wav", bytes.NewReader(melody(uint64(100*i+j))), map[string]string{"title": title})
				a.tracks = append(a.tracks, s.create(s.creator, "POST /albums/"+a.id+"/tracks", form))
			}
			s.call(s.creator, "POST /albums/"+a.id+"/publish", nil, nil)
			s.albums = append(s.albums, a)
		}
	})
}
