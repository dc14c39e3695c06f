package magento

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// dictionary is what the transform needs to know of each attribute, by code.
type dictionary map[string]definition

type definition struct {
	// ID is zero for a code that products have although Magento does not list it.
	ID   int    `json:"id,omitempty"`
	Type string `json:"type,omitempty"`
	// Money marks a number that is an amount in the base currency.
	Money bool `json:"money,omitempty"`
	// Options gives each option's place, from 1. Zero marks an id that products
	// still hold although its option was deleted.
	Options map[text]int `json:"options"`
}

func (d dictionary) learn(a attribute, message attributeMessage) {
	if _, known := d[message.Code]; known {
		return
	}
	options := make(map[text]int, len(message.Options))
	for i, option := range message.Options {
		options[option.Value] = i + 1
	}
	d[message.Code] = definition{ID: int(a.ID), Type: message.Type, Money: a.Input == inputPrice, Options: options}
}

// noteUnknown reports whether the product has a code or an option that is not
// in the dictionary, and enters it as dangling so that it is reported once.
func (d dictionary) noteUnknown(p *product) bool {
	unknown := false
	for code, value := range p.Custom {
		def, known := d[code]
		if !known && isAttribute(code) {
			d[code], unknown = definition{}, true
		}
		for _, id := range def.optionIDs(value) {
			if _, known := def.Options[id]; !known && def.Options != nil {
				def.Options[id], unknown = 0, true
			}
		}
	}
	return unknown
}

func (def definition) optionIDs(value text) []text {
	if def.Type != attributeSelect && def.Type != attributeMultiselect {
		return nil
	}
	var ids []text
	for id := range strings.SplitSeq(string(value), ",") {
		if id != "" {
			ids = append(ids, text(id))
		}
	}
	return ids
}

func (d dictionary) codeOf(id integer) (string, bool) {
	for code, def := range d {
		if def.ID == int(id) && id != 0 {
			return code, true
		}
	}
	return "", false
}

// typed returns a stored value as a message carries it, or nil for none.
func (def definition) typed(value text, v view) any {
	if def.ID == 0 || value == "" {
		return nil
	}
	ids := slices.DeleteFunc(def.optionIDs(value), func(id text) bool { return def.Options[id] == 0 })
	number, isNumber := value.Decimal()
	switch {
	case def.Type == attributeBoolean:
		return value.IsSet()
	case def.Money && isNumber:
		return json.Number(v.convert(number).String())
	case def.Type == attributeNumber && isNumber:
		return json.Number(number.String())
	case def.Type == attributeText:
		return v.render(value)
	case def.Type != attributeSelect && def.Type != attributeMultiselect:
		return value
	case len(ids) == 0:
		return nil
	case def.Type == attributeSelect:
		return ids[0]
	default:
		return ids
	}
}

// choice returns the value of the option that a stored value selects.
func (def definition) choice(stored text) text {
	if def.Type == attributeBoolean && stored != "" {
		return text(strconv.FormatBool(stored.IsSet()))
	}
	return stored
}
