package config

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

func (s *Catalog) checkTarget(c *Config, p *problems, path string) {
	if s.Target == "" {
		return
	}
	var shops []string
	for _, shop := range SourcesOf[*Shopify](c.Sources) {
		shops = append(shops, shop.Name)
	}
	if !slices.Contains(shops, s.Target) {
		p.add(path+".target", "%q is not a source of type shopify; those are: %s. To override Magento or imported products, leave target out",
			s.Target, cmp.Or(strings.Join(shops, ", "), "none"))
	}
	if len(s.Override) == 0 {
		p.add(path+".target", "needs override, the list of fields that this source sets, such as [name, description]")
	} else if len(s.StoreViews) > 0 {
		p.add(path+".store_views", "does not go with target: a message's storeView names one of the shop's languages")
	}
	for _, field := range s.Override {
		name, part, nested := strings.Cut(field, ".")
		switch {
		case name == "attributes" && nested && !IsMetafield(part):
			p.add(path+".override", "%q names no metafield; write attributes.<namespace>.<key>, such as attributes.custom.%s", field, part)
		case name == "attributes" || field == "seo" || isCopy(field):
		default:
			refuseOverride(p, path+".override", field, "seo, attributes.<namespace>.<key>")
		}
	}
}

func (l Link) checkOverride(p *problems, path string) {
	for _, field := range slices.Sorted(maps.Keys(l.Override)) {
		if code, isAttribute := strings.CutPrefix(field, "attributes."); !isCopy(field) && field != "shortDescription" && (!isAttribute || code == "") {
			refuseOverride(p, path, field, "shortDescription, attributes.<code>")
		}
		p.required(path+"."+field, l.Override[field])
	}
}

// IsMetafield reports whether an attribute's code has the form <namespace>.<key>.
func IsMetafield(code string) bool {
	namespace, key, _ := strings.Cut(code, ".")
	return namespace != "" && key != ""
}

// copyFields are those that both a target and a link can override.
const copyFields = "name, description, seo.title, seo.description, images, tags"

func isCopy(field string) bool { return slices.Contains(strings.Split(copyFields, ", "), field) }

func refuseOverride(p *problems, path, field, others string) {
	if name, _, _ := strings.Cut(field, "."); name == "price" || name == "stock" {
		p.add(path, "%s cannot be overridden here, since checkout would disagree; change it in the shop", field)
		return
	}
	p.add(path, "%q cannot be overridden here; the fields are %s, %s", field, copyFields, others)
}
