package graph

import (
	"strconv"

	"github.com/udl-go/udl/internal/read/query"
)

type catalogCategoryFilter struct {
	Name, URLKey, URLPath           *stringFilter
	IncludeInMenu, Anchor, TopLevel *booleanFilter
	And, Or                         *[]*catalogCategoryFilter
	Not                             *catalogCategoryFilter
}

func (f *catalogCategoryFilter) condition() query.Condition {
	if f == nil {
		return query.Condition{}
	}
	own := []query.Condition{
		f.Name.On(query.Document("name")),
		f.URLKey.On(query.Document("urlKey")),
		f.URLPath.On(query.Document("urlPath")),
		f.IncludeInMenu.On(query.Document("includeInMenu")),
		f.Anchor.On(query.Document("anchor")),
	}
	if f.TopLevel != nil {
		hasParent := query.Document("parent").Exists()
		topLevelIs := map[bool]query.Condition{true: query.Not(hasParent), false: hasParent}
		if f.TopLevel.Eq != nil {
			own = append(own, topLevelIs[*f.TopLevel.Eq])
		}
		if f.TopLevel.Ne != nil {
			own = append(own, topLevelIs[!*f.TopLevel.Ne])
		}
	}
	return query.Combine(own, f.And, f.Or, f.Not, (*catalogCategoryFilter).condition)
}

func catalogCategorySortField(name string) query.Field {
	return map[string]query.Field{
		"POSITION": query.Document("position").AsNumber(),
		"NAME":     query.Document("name").Folded(),
		"URL_PATH": query.Handle(),
	}[name]
}

// documentCondition keeps the categories or attributes that the scope's source has a part in.
func (s catalogScope) documentCondition() query.Condition {
	if s.source == "" {
		return query.Condition{}
	}
	// Quotes inside an id are escaped, so only a real member reads like this.
	return (&stringFilter{Contains: new(`"source": ` + strconv.Quote(s.source))}).On(query.Document("externalIds"))
}
