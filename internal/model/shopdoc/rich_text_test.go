package shopdoc_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/model/shopdoc"
)

func TestRichTextIsRenderedWithEveryTextEscaped(t *testing.T) {
	t.Parallel()
	const words = `"children":[{"type":"text","value":"x"}]`
	for node, want := range map[string]string{
		`{"type":"text","value":"<i>&\n\"","bold":true,"italic":true}`:                         `<strong><em>&lt;i&gt;&amp;<br>&#34;</em></strong>`,
		`{"type":"heading","level":2,` + words + `}`:                                           `<h2>x</h2>`,
		`{"type":"heading","level":9,` + words + `}`:                                           `<h6>x</h6>`,
		`{"type":"list","listType":"ordered","children":[{"type":"list-item",` + words + `}]}`: `<ol><li>x</li></ol>`,
		`{"type":"link","url":"/a?b=\"c","title":"<","target":"_blank",` + words + `}`:         `<a href="/a?b=&#34;c" title="&lt;" target="_blank" rel="noopener">x</a>`,
		`{"type":"link","url":"mailto:a@example.com","title":null,"target":"y",` + words + `}`: `<a href="mailto:a@example.com">x</a>`,
		`{"type":"link","url":" JavaScript:run()",` + words + `}`:                              `x`,
		`{"type":"link","url":"java\tscript:run()",` + words + `}`:                             `x`,
		`{"type":"script",` + words + `}`:                                                      `x`,
	} {
		html, err := shopdoc.RichTextHTML(`{"type":"root","children":[` + node + `]}`)
		require.NoError(t, err)
		assert.Equal(t, want, html)
	}
	_, err := shopdoc.RichTextHTML("<p>plain</p>")
	require.Error(t, err)
}
