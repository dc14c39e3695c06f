package shopify

import (
	"bufio"
	"bytes"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/segmentio/encoding/json"
	"github.com/tidwall/gjson"

	"github.com/udl-go/udl/internal/source"
)

// maxLine is far above the few megabytes of Shopify's largest metafield.
const maxLine = 64 << 20

// readExport yields each line of an export with its place in the tree, and an
// error if fewer than the promised lines arrive.
func readExport(file io.Reader, promised int64) iter.Seq2[source.Part, error] {
	return func(yield func(source.Part, error) bool) {
		lines := bufio.NewScanner(file)
		lines.Buffer(make([]byte, 256<<10), maxLine)
		count := int64(0)
		for lines.Scan() {
			line := bytes.TrimSpace(lines.Bytes())
			if len(line) == 0 {
				continue
			}
			count++
			part, err := placeLine(line)
			if err != nil {
				yield(part, errors.Join(fmt.Errorf("line %d %w", count, err), lines.Err()))
				return
			}
			if !yield(part, nil) {
				return
			}
		}
		if err := lines.Err(); err != nil {
			yield(source.Part{}, err)
		} else if count < promised {
			yield(source.Part{}, fmt.Errorf("the file ends after %d of %d lines", count, promised))
		}
	}
}

// placeLine reads only the ids. The line is decoded once, when its group is whole.
func placeLine(line []byte) (source.Part, error) {
	// The standard check limits the depth, which the quicker decoders below do not.
	if !stdjson.Valid(line) {
		return source.Part{}, errors.New("is not JSON")
	}
	part := source.Part{Parent: gjson.GetBytes(line, "__parentId").Str, Body: bytes.Clone(line)}
	switch id := lineID(line); {
	case gidType(id) == "ProductVariant":
		// Variants have an export of their own, and join their product's group.
		part.ID = id
		if part.Parent == "" {
			part.Parent = gjson.GetBytes(line, "product.id").Str
		}
	case part.Parent == "":
		part.ID = id
	}
	if part.ID == "" && part.Parent == "" {
		return part, errors.New("has no id")
	}
	return part, nil
}

func lineID(line []byte) string { return gjson.GetBytes(line, "id").Str }

// errDisagree means that the exports caught a product at different moments.
var errDisagree = errors.New("the exports disagree")

// assembleProduct gathers the lines of one product, in any order.
func assembleProduct(lines [][]byte) (*product, error) {
	whole := &product{}
	var variantChildren [][]byte
	for _, line := range lines {
		var err error
		switch kind := gidType(lineID(line)); {
		case kind == "Product":
			err = json.Unmarshal(line, whole)
		case kind == "ProductVariant":
			err = whole.Variants.add(line)
		case kind == "InventoryLevel" || gidType(gjson.GetBytes(line, "__parentId").Str) == "ProductVariant":
			variantChildren = append(variantChildren, line)
		case kind == "Metafield":
			err = whole.Metafields.add(line)
		default:
			err = whole.Media.add(line)
		}
		if err != nil {
			return nil, err
		}
	}
	variants := make(map[string]*variant, len(whole.Variants.Nodes))
	for i := range whole.Variants.Nodes {
		variants[whole.Variants.Nodes[i].ID] = &whole.Variants.Nodes[i]
	}
	for _, line := range variantChildren {
		if err := variants[gjson.GetBytes(line, "__parentId").Str].adopt(line); err != nil {
			return nil, err
		}
	}
	return whole, nil
}

func (v *variant) adopt(line []byte) error {
	if v == nil {
		return errDisagree
	}
	switch gidType(lineID(line)) {
	case "InventoryLevel":
		return v.InventoryItem.InventoryLevels.add(line)
	case "Metafield":
		return v.Metafields.add(line)
	default:
		return v.Media.add(line)
	}
}

// consistent reports whether a product's own line and its variants' lines describe one moment.
func (p *product) consistent(locations map[string]bool) bool {
	if p.ID == "" || len(p.Variants.Nodes) == 0 || p.VariantsCount != nil && p.VariantsCount.Count != len(p.Variants.Nodes) {
		return false
	}
	for i := range p.Variants.Nodes {
		each := &p.Variants.Nodes[i]
		if !each.Product.UpdatedAt.Equal(p.UpdatedAt) || len(each.Media.Nodes) > 0 && !p.hasMedium(each.Media.Nodes[0].ID) {
			return false
		}
		for _, stock := range each.InventoryItem.InventoryLevels.Nodes {
			if !locations[stock.Location.ID] {
				return false
			}
		}
	}
	return true
}

func (p *product) hasMedium(id string) bool {
	for i := range p.Media.Nodes {
		if p.Media.Nodes[i].ID == id {
			return true
		}
	}
	return false
}

// assembleCollection keeps the members in line order, since they have no position.
func assembleCollection(lines [][]byte) (*collection, error) {
	whole := &collection{}
	for _, line := range lines {
		var err error
		switch id := lineID(line); gidType(id) {
		case "Collection":
			err = json.Unmarshal(line, whole)
		case "Product":
			whole.Products.Nodes = append(whole.Products.Nodes, identified{ID: id})
		case "Metafield":
			err = whole.Metafields.add(line)
		}
		if err != nil {
			return nil, err
		}
	}
	if whole.ID == "" {
		return nil, errDisagree
	}
	return whole, nil
}

func (c *connection[T]) add(line []byte) error {
	var zero T
	c.Nodes = append(c.Nodes, zero)
	return json.Unmarshal(line, &c.Nodes[len(c.Nodes)-1])
}
