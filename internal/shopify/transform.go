package shopify

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/source"
)

const (
	statusActive   = "ACTIVE"
	statusUnlisted = "UNLISTED"
)

// published reports whether the sales channel shows something. The Storefront
// API returns nothing else.
func (c *Connector) published(flag bool) bool { return flag || c.storefront() }

// productPublished needs the status too, since a draft can be "published".
func (c *Connector) productPublished(read visibility) bool {
	return c.storefront() ||
		read.Published && (read.Status == statusActive || read.Status == statusUnlisted) && read.soldSomewhere()
}

// productShown adds that a product is hidden when all of its variants are.
func (c *Connector) productShown(read visibility, variants []variant) bool {
	return c.productPublished(read) && slices.ContainsFunc(variants, func(v variant) bool { return c.published(v.Published) })
}

// stores reports whether something belongs in the mirror.
func (c *Connector) stores(published bool) bool { return published || c.config.IncludeUnpublished }

// node encodes a document. wanted are the references in it that may not be stored.
func (c *Connector) node(gid string, document any, wanted []shopdoc.Ref) (source.Node, error) {
	data, err := json.Marshal(document)
	if err != nil {
		return source.Node{}, fmt.Errorf("encode %s: %w", gid, err)
	}
	node := source.Node{Data: data}
	node.Type, node.Key = model.ShopifyNode(gid)
	for _, ref := range wanted {
		node.Wants = append(node.Wants, c.nodeID(ref.ShopifyID))
	}
	return node, nil
}

func (c *Connector) singleEntity(gid string, document any, wanted []shopdoc.Ref) (source.Entity, error) {
	node, err := c.node(gid, document, wanted)
	return source.Entity{Key: keyOf(gid), Nodes: []source.Node{node}}, err
}

func absent(gid string) source.Entity { return source.Entity{Key: keyOf(gid)} }

func (c *Connector) collectionEntity(read *collection) (source.Entity, error) {
	published := c.published(read.Published)
	if !c.stores(published) {
		return absent(read.ID), nil
	}
	document := shopdoc.Collection{
		ShopifyID:       read.ID,
		Handle:          read.Handle,
		Title:           read.Title,
		Description:     visibleText(read.Description, read.DescriptionHTML),
		DescriptionHTML: read.DescriptionHTML,
		Published:       published,
		UpdatedAt:       timestamp(read.UpdatedAt),
		SortOrder:       read.SortOrder,
		SEO:             tidySEO(read.SEO),
		Metafields:      read.public(),
		Products:        distinctRefs(read.Products.Nodes),
	}
	if read.Image != nil {
		document.Image = withAlt(read.Image, read.Image.AltText)
	}
	entity, err := c.encodeCollection(&document)
	entity.UpdatedAt = read.UpdatedAt
	return entity, err
}

func (c *Connector) encodeCollection(document *shopdoc.Collection) (source.Entity, error) {
	return c.singleEntity(document.ShopifyID, document, append(referencesIn(document.Metafields), document.Products...))
}

// distinctRefs drops the repeats that a reordering between two pages leaves.
func distinctRefs(nodes []identified) []shopdoc.Ref {
	refs := make([]shopdoc.Ref, 0, len(nodes))
	seen := make(map[string]bool, len(nodes))
	for _, node := range nodes {
		if !seen[node.ID] {
			seen[node.ID] = true
			refs = append(refs, shopdoc.NewRef(node.ID))
		}
	}
	return refs
}

func (c *Connector) locationEntity(read location) (source.Entity, error) {
	return c.singleEntity(read.ID, shopdoc.Location{
		ShopifyID:            read.ID,
		Name:                 read.Name,
		IsActive:             read.IsActive,
		FulfillsOnlineOrders: read.FulfillsOnlineOrders,
	}, nil)
}

func (c *Connector) fileEntity(read *file) (source.Entity, error) {
	document := shopdoc.File{
		ShopifyID:        read.ID,
		MediaContentType: contentType(read.ID),
		Status:           cmp.Or(read.FileStatus, "READY"),
		Alt:              nonEmpty(read.Alt),
		URL:              cmp.Or(read.URL, read.OriginURL),
		MimeType:         read.MimeType,
		Image:            read.image(),
		PreviewImage:     withAlt(cmp.Or(read.Preview.Image, read.PreviewImage), read.Alt),
		Sources:          append([]shopdoc.FileSource{}, read.Sources...),
		Host:             read.Host,
		EmbedURL:         read.EmbedURL,
	}
	switch {
	case document.Image != nil:
		document.URL = &document.Image.URL
	case len(read.Sources) > 0:
		document.URL, document.MimeType = &read.Sources[0].URL, &read.Sources[0].MimeType
	}
	return c.singleEntity(read.ID, document, nil)
}

func contentType(gid string) string {
	switch gidType(gid) {
	case "MediaImage":
		return "IMAGE"
	case "Video":
		return "VIDEO"
	case "ExternalVideo":
		return "EXTERNAL_VIDEO"
	case "Model3d":
		return "MODEL_3D"
	default:
		return "FILE"
	}
}

// image is nil for another kind of file, and until Shopify has processed it.
func (f *file) image() *shopdoc.Image { return withAlt(f.Image, f.Alt) }

func (f *file) processing() bool { return f.FileStatus == "UPLOADED" || f.FileStatus == "PROCESSING" }

func withAlt(image *shopdoc.Image, alt *string) *shopdoc.Image {
	if image == nil {
		return nil
	}
	described := *image
	described.AltText = nonEmpty(alt)
	return &described
}

// nonEmpty picks one of the two ways in which Shopify says that there is no text.
func nonEmpty(text *string) *string {
	if text == nil || *text == "" {
		return nil
	}
	return text
}

func tidySEO(seo shopdoc.SEO) shopdoc.SEO {
	return shopdoc.SEO{Title: nonEmpty(seo.Title), Description: nonEmpty(seo.Description)}
}

func timestamp(moment time.Time) string { return moment.UTC().Format(time.RFC3339) }
