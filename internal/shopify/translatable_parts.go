package shopify

import (
	"strconv"
	"strings"
)

// partIDs holds the gids of options, images and metafields, which have translations of their own and no id in a document.
// An owner that was read from Shopify also has an entry for itself.
type partIDs map[string]string

func (p partIDs) get(names ...string) string     { return p[strings.Join(names, "\n")] }
func (p partIDs) set(id string, names ...string) { p[strings.Join(names, "\n")] = id }

type optionPart struct {
	ID, Name     string
	OptionValues []struct{ ID, Name string }
}

func (p partIDs) noteProduct(gid string, options []optionPart, media []file, own metafields, variants []variant) {
	p.noteOwner(gid, own)
	for i := range variants {
		p.noteOwner(variants[i].ID, variants[i].metafields)
	}
	for _, option := range options {
		p.set(option.ID, gid, "option", option.Name)
		for _, value := range option.OptionValues {
			p.set(value.ID, gid, "option", option.Name, value.Name)
		}
	}
	images := 0
	for i := range media {
		if image := media[i].Image; image != nil {
			p.set(media[i].ID, gid, "images."+strconv.Itoa(images)+".")
			p.set(media[i].ID, gid, "image", image.URL)
			images++
		}
	}
}

func (p partIDs) noteCollection(gid string, image identified, own metafields) {
	p.noteOwner(gid, own)
	p.set(image.ID, gid, "image")
}

func (p partIDs) noteOwner(gid string, own metafields) {
	p.set(gid, gid)
	for _, each := range own.Metafields.Nodes {
		// A metafield that was asked for by key has its namespace in that key.
		p.set(each.ID, gid, "metafield", each.Namespace, strings.TrimPrefix(each.Key, each.Namespace+"."))
	}
}

// summary is a page's bodySummary, which Shopify cuts at 150 characters.
func summary(markup string) string {
	const length, ellipsis = 150, "..."
	letters := []rune(plainText(markup))
	if len(letters) <= length {
		return string(letters)
	}
	return string(letters[:length-len(ellipsis)]) + ellipsis
}
