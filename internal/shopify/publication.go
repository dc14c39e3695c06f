package shopify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/shopify/shopql"
)

type publication struct {
	ID       string
	Catalog  struct{ Title string }
	Channels connection[struct{ Name, Handle string }]
}

// names lists what people may call the publication, the name in Shopify's admin first.
func (p publication) names() []string {
	var names []string
	for _, channel := range p.Channels.Nodes {
		names = append(names, channel.Name, channel.Handle)
	}
	return append(names, p.Catalog.Title, p.ID, strings.TrimPrefix(p.ID, gidPrefix+"Publication/"))
}

// choosePublication returns the gid of the configured sales channel, or of the only one.
func (c *Connector) choosePublication(ctx context.Context, mayList bool) (string, error) {
	wanted := strings.TrimSpace(c.config.Publication)
	if !mayList {
		if gidPattern.MatchString(wanted) && gidType(wanted) == "Publication" {
			return wanted, nil
		}
		return "", errors.New("the app lacks the read_publications scope; add it, or set publication to the sales channel's gid")
	}
	all, err := collect[publication](ctx, c.sessionFor(shop{}), pages{query: shopql.Admin{}.Publications(), size: 50})
	if err != nil {
		return "", fmt.Errorf("list the sales channels: %w", err)
	}
	var matches, choices []string
	for _, candidate := range all {
		choices = append(choices, fmt.Sprintf("%q (%s)", candidate.names()[0], candidate.ID))
		if wanted == "" || slices.ContainsFunc(candidate.names(), func(name string) bool { return strings.EqualFold(name, wanted) }) {
			matches = append(matches, candidate.ID)
		}
	}
	switch listed := strings.Join(choices, ", "); {
	case len(matches) == 1:
		return matches[0], nil
	case len(all) == 0:
		return "", errors.New("the shop has no sales channel; add one, such as Headless, and publish products to it")
	case wanted == "":
		return "", fmt.Errorf("the shop has several sales channels; set publication to one of %s", listed)
	case len(matches) == 0:
		return "", fmt.Errorf("no sales channel is called %q; set publication to one of %s", wanted, listed)
	default:
		return "", fmt.Errorf("several sales channels are called %q; set publication to the gid of one of %s", wanted, listed)
	}
}
