package markdown

import (
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Review renders Markdown in the writer, so no text may cost much more than its length.
const (
	maxDepth       = 32       // of blocks; a list and its item are two
	spareLinkBytes = 64 << 10 // of addresses, beyond the length of the source
)

func boundedParser() parser.Parser {
	blocks := parser.DefaultBlockParsers()
	for i, block := range blocks {
		if p, ok := block.Value.(parser.BlockParser); ok && p.Trigger() != nil { // a paragraph has no trigger
			blocks[i].Value = shallow{p}
		}
	}
	return parser.NewParser(
		parser.WithBlockParsers(blocks...),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		parser.WithASTTransformers(util.Prioritized(linkBudget{}, 0)),
	)
}

// shallow leaves as text the blocks that would nest too deep.
type shallow struct{ parser.BlockParser }

// Open always lets a list have its item, since goldmark counts on one.
func (s shallow) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for n := parent; n.Parent() != nil; n = n.Parent() {
		depth++
	}
	if depth >= maxDepth && parent.Kind() != ast.KindList {
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, pc)
}

// linkBudget keeps references from repeating one long address thousands of times.
type linkBudget struct{}

// Transform takes the address from each link past the budget, and drops what the policy would.
func (linkBudget) Transform(doc *ast.Document, reader text.Reader, _ parser.Context) {
	left := len(reader.Source()) + spareLinkBytes
	_ = ast.Walk(doc, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := n.(type) {
		case *ast.Image:
			n.Destination, n.Title = nil, nil
		case *ast.Link:
			n.Title = nil
			if left -= len(n.Destination); left < 0 {
				n.Destination = nil
			}
		}
		return ast.WalkContinue, nil
	})
}
