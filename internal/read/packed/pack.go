package packed

import (
	"encoding/binary"
	"encoding/json"
	"strconv"
	"sync"

	"github.com/klauspost/compress/s2"

	"github.com/udl-go/udl/internal/model"
)

// longText is the length from which a document's own strings are compressed. They are compressed together, because a
// description is stored twice, as text and as HTML, and the two are most of a product.
const longText = 400

// MismatchError is a stored value that does not fit its slot.
type MismatchError struct{ Path string }

func (e *MismatchError) Error() string { return e.Path + " holds the wrong type of JSON value" }

type packer struct {
	source string
	out    []byte
	texts  []byte
	// members and bounds are stacks, with a part for each object or list that is being packed.
	members []JSON
	bounds  []int
}

var packers = sync.Pool{New: func() any { return new(packer) }}

// Pack appends a document of the named source to out. It is a sequence of the layout's slots, the long texts, and then
// the extras, which are the caller's own.
func (l *Layout) Pack(out []byte, document JSON, source string, extras ...string) ([]byte, error) {
	p, _ := packers.Get().(*packer)
	p.source, p.out, p.texts, p.members, p.bounds = source, out, p.texts[:0], p.members[:0], p.bounds[:0]
	defer func() {
		p.out = nil
		clear(p.members[:cap(p.members)])
		packers.Put(p)
	}()
	if err := p.slots(l, document, true); err != nil {
		return out, err
	}
	if p.startPart(); len(p.texts) > 0 {
		p.out = append(p.out, s2.Encode(nil, p.texts)...)
	}
	for _, extra := range extras {
		p.startPart()
		p.out = append(p.out, extra...)
	}
	p.seal(0)
	return p.out, nil
}

// Extra returns one of the extras of a document with this layout.
func (l *Layout) Extra(document Value, index int) string {
	return string(document.At(len(l.slots) + 1 + index))
}

// IsLong reports that a leaf only points into the document's long texts.
func (v Value) IsLong() bool { return v != "" && v[0] == 0 }

// Texts expands the long texts of one document at a time. The zero value is ready.
type Texts struct {
	compressed Value
	scratch    []byte
	expanded   []byte
}

// Expand returns the JSON that a long leaf stands for. It is valid until the next call.
func (t *Texts) Expand(l *Layout, document, leaf Value) []byte {
	if compressed := document.At(len(l.slots)); compressed != t.compressed {
		t.compressed, t.scratch = compressed, append(t.scratch[:0], compressed...)
		// What Pack wrote always decodes.
		t.expanded, _ = s2.Decode(t.expanded[:cap(t.expanded)], t.scratch)
	}
	bounds := []byte(leaf[1:])
	return t.expanded[binary.LittleEndian.Uint32(bounds):binary.LittleEndian.Uint32(bounds[4:])]
}

func (p *packer) startPart() { p.bounds = append(p.bounds, len(p.out)) }

func (p *packer) seal(firstBound int) {
	p.startPart()
	p.out, p.bounds = seal(p.out, p.bounds[firstBound:]), p.bounds[:firstBound]
}

func (p *packer) slots(l *Layout, object JSON, top bool) *MismatchError {
	first := len(p.members)
	p.members = append(p.members, make([]JSON, len(l.slots))...)
	for key, value := range object.Members() {
		if position, stored := l.positions[string(key[1:len(key)-1])]; stored {
			p.members[first+position] = value
		}
	}
	for position := range l.slots {
		slot, value := &l.slots[position], p.members[first+position]
		p.startPart()
		if top && slot.Kind == String && !slot.List && value.IsString() && len(value) >= longText {
			p.out = binary.LittleEndian.AppendUint32(append(p.out, 0), uint32(len(p.texts)))
			p.texts = append(p.texts, value...)
			p.out = binary.LittleEndian.AppendUint32(p.out, uint32(len(p.texts)))
		} else if err := p.slot(slot, value); err != nil {
			err.Path = slot.Key + err.Path
			if !top {
				err.Path = "." + err.Path
			}
			return err
		}
	}
	p.members = p.members[:first]
	return nil
}

func (p *packer) slot(slot *Slot, value JSON) *MismatchError {
	switch {
	case value.IsNull() && !slot.Required:
		return nil
	case !slot.List:
		return p.item(slot, value)
	case !value.IsNull() && !value.IsList():
		return &MismatchError{}
	case slot.Kind < Object:
		return p.leaves(slot, value)
	}
	firstBound := len(p.bounds)
	for item := range value.Items() {
		p.startPart()
		if err := p.item(slot, item); err != nil {
			return err
		}
	}
	p.seal(firstBound)
	return nil
}

func (p *packer) leaves(slot *Slot, list JSON) *MismatchError {
	p.out = append(p.out, '[')
	start := len(p.out)
	for item := range list.Items() {
		if len(p.out) > start {
			p.out = append(p.out, ',')
		}
		if err := p.item(slot, item); err != nil {
			return err
		}
	}
	p.out = append(p.out, ']')
	return nil
}

var zeros = [...]JSON{String: `""`, Int: "0", Float: "0", Boolean: "false", FreeForm: "{}", Object: "{}", Reference: "{}"}

func (p *packer) item(slot *Slot, value JSON) *MismatchError {
	if value.IsNull() {
		value = zeros[slot.Kind]
	}
	switch kind := slot.Kind; {
	case kind == String && value.IsString(), kind == Boolean && value.IsBoolean(), kind == Int && isInt(value):
		p.out = append(p.out, value...)
	case kind == Float && value.Float() != "":
		p.out = append(p.out, value.Float()...)
	case kind == FreeForm && value.IsObject():
		p.out = value.appendCompact(p.out)
	case kind == Reference && value.IsObject():
		p.out = append(p.out, p.target(value)...)
	case kind == Object && value.IsObject():
		firstBound := len(p.bounds)
		if err := p.slots(slot.Layout, value, false); err != nil {
			return err
		}
		p.seal(firstBound)
	default:
		return &MismatchError{}
	}
	return nil
}

// target reads a model.Ref or a model.ShopifyRef.
func (p *packer) target(reference JSON) string {
	for key, value := range reference.Members() {
		switch key {
		case `"_ref"`:
			return value.Text()
		case `"shopifyId"`:
			return model.ShopifyNodeID(p.source, value.Text())
		}
	}
	return ""
}

func isInt(value JSON) bool {
	_, err := strconv.ParseInt(string(value), 10, 32)
	return err == nil
}

// Float returns a number in the shortest form that a float has, and "" for any other value or one too large.
func (j JSON) Float() JSON {
	number, err := strconv.ParseFloat(string(j), 64)
	if err != nil {
		return ""
	}
	encoded, err := json.Marshal(number)
	if err != nil {
		return ""
	}
	return JSON(encoded)
}
