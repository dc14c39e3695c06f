package shopsim

import (
	"slices"

	"github.com/udl-go/udl/internal/sim/shopsim/executor"
)

// The shop has a market for each of these countries. A buyer elsewhere gets the backup region's.
const (
	BackupCountry = "US"
	ExportCountry = "DE"
)

func marketResolvers() resolvers {
	return resolvers{
		"QueryRoot.backupRegion": constant(record{"__typename": "MarketRegionCountry", "id": gid("MarketRegionCountry", 1), "code": BackupCountry}),
		"QueryRoot.catalogs":     root(findCatalogs),
		"Product.publishedInContext": with(func(_ *view, p *Product, a args) any {
			return p.soldIn(executor.Input(a["context"]).String("country"))
		}),
	}
}

func (p *Product) soldIn(country string) bool {
	if country != ExportCountry {
		country = BackupCountry
	}
	return !slices.Contains(p.NotSoldIn, country)
}

// findCatalogs gives a market's catalog a publication while it leaves some product out.
func findCatalogs(v *view, a args) any {
	var catalogs []record
	if kind := a.String("type"); kind == "" || kind == "APP" {
		catalogs = mapped(channels(), func(channel Channel) record { return channelCatalog(&publication{channel}) })
	}
	if kind := a.String("type"); kind == "" || kind == "MARKET" {
		for i, country := range []string{BackupCountry, ExportCountry} {
			catalog := record{"__typename": "MarketCatalog", "id": gid("MarketCatalog", ID(i+1)), "title": country, "status": "ACTIVE", "publication": nil}
			if slices.ContainsFunc(v.products, func(p *Product) bool { return !p.soldIn(country) }) {
				// Only the id of a market's publication is simulated.
				catalog["publication"] = &publication{PointOfSale << (i + 1)}
			}
			catalogs = append(catalogs, catalog)
		}
	}
	return executor.Slice(catalogs)
}
