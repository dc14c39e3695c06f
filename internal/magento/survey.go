package magento

import (
	"context"
	"hash/crc32"
	"maps"
	"slices"
	"strconv"
)

// A survey is saved in pages with a fingerprint for each, so that the next loads only the pages that differ.
type surveyPages map[string]map[string]string

const surveyPageCount = 256

// surveySummary holds the fingerprints of the last survey's pages.
type surveySummary struct {
	Shop  string            `json:"shop"`
	Pages map[string]string `json:"pages"`
}

// surveyStock reads all stock roughly, and marks the products that changed, came or went since the last time.
func (p *poll) surveyStock(ctx context.Context) error {
	p.surveys = map[string]map[string]level{}
	for website := range p.shop.websites() {
		levels, err := p.client.surveyLevels(ctx, p.shop, website)
		if err != nil {
			return err
		}
		p.surveys[website] = levels
		names, err := p.replaceSurvey(ctx, website, paged(levels))
		if err != nil {
			return err
		}
		if err := p.markStockNames(ctx, names); err != nil {
			return err
		}
	}
	return nil
}

func paged(levels map[string]level) surveyPages {
	pages := surveyPages{}
	for name, l := range levels {
		page := strconv.Itoa(int(crc32.ChecksumIEEE([]byte(name)) % surveyPageCount))
		if pages[page] == nil {
			pages[page] = map[string]string{}
		}
		pages[page][name] = l.fingerprint()
	}
	return pages
}

// replaceSurvey returns the names whose level differs. A shop's first survey has none, since a full sync follows it.
func (p *poll) replaceSurvey(ctx context.Context, website string, pages surveyPages) ([]string, error) {
	prefix := prefixSurvey + website + "/"
	last, err := load[surveySummary](ctx, p.state, prefix)
	if err != nil {
		return nil, err
	}
	summary := surveySummary{Shop: digest(p.config.BaseURL, p.shop.MSI), Pages: map[string]string{}}
	for page, levels := range pages {
		summary.Pages[page] = digest(levels)
	}
	p.state.save(prefix, summary)
	stale := differingKeys(last.Pages, summary.Pages)
	before, err := loadNamed[map[string]string](ctx, p.state, prefix, stale)
	var names []string
	for _, page := range stale {
		p.state.save(prefix+page, pages[page])
		if last.Shop == summary.Shop {
			names = append(names, differingKeys(before[page], pages[page])...)
		}
	}
	return names, err
}

func differingKeys(a, b map[string]string) []string {
	keys := distinct(slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b)))
	return slices.DeleteFunc(keys, func(key string) bool { return a[key] == b[key] })
}

// markStockNames passes over a SKU that no record has, since updated_at announces a new product.
func (p *poll) markStockNames(ctx context.Context, names []string) error {
	if p.shop.MSI {
		ids, err := loadNamed[[]int](ctx, p.state, prefixSKU, names)
		p.products = append(p.products, slices.Concat(slices.Collect(maps.Values(ids))...)...)
		return err
	}
	known, err := byID(loadNamed[struct{}](ctx, p.state, prefixProduct, names))
	p.products = append(p.products, sortedIDs(known)...)
	return err
}
