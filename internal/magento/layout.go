package magento

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // a store's time zone must load on a machine without a zone database

	"github.com/shopspring/decimal"

	"github.com/udl-go/udl/internal/magento/api"
	"github.com/udl-go/udl/internal/model"
)

// layout is how the shop is set up. All of it shapes the messages.
type layout struct {
	// Config is the configuration that it was read under.
	Config string
	Views  []view
	// Export means that the shop is read through the export module, which hides whether it has MSI.
	Export bool
	MSI    bool
}

// view is a Magento store view that we mirror.
type view struct {
	ID int
	// Code is Magento's name for it and Name ours.
	Code, Name   string
	WebsiteID    int
	WebsiteCode  string
	RootCategory int
	Locale       string
	Timezone     string
	// Currency is the one that shoppers see, and Rate leads to it from the base currency.
	Currency string
	Rate     decimal.Decimal
	BaseURL  string
	MediaURL string
}

// days returns each store's own date at that moment.
func (l layout) days(at time.Time) []string {
	days := make([]string, len(l.Views))
	for i, v := range l.Views {
		zone, err := time.LoadLocation(v.Timezone)
		if err != nil {
			zone = time.UTC
		}
		days[i] = at.In(zone).Format(time.DateOnly)
	}
	return days
}

func (l layout) storeViews() []model.StoreView {
	views := make([]model.StoreView, len(l.Views))
	for i, v := range l.Views {
		views[i] = model.StoreView{Code: v.Name, Locale: v.Locale, Currency: v.Currency}
	}
	return views
}

// websites groups the views by the website whose stock they share.
func (l layout) websites() map[string][]view {
	websites := map[string][]view{}
	for _, v := range l.Views {
		websites[v.WebsiteCode] = append(websites[v.WebsiteCode], v)
	}
	return websites
}

// storeRow has the fields of all four store routes.
type storeRow struct {
	ID              integer `json:"id"`
	Code            string  `json:"code"`
	Website         integer `json:"website_id"`
	Group           integer `json:"store_group_id"`
	Active          text    `json:"is_active"`
	RootCategory    integer `json:"root_category_id"`
	Locale          string  `json:"locale"`
	Timezone        string  `json:"timezone"`
	BaseCurrency    string  `json:"base_currency_code"`
	DisplayCurrency string  `json:"default_display_currency_code"`
	// Only the link URLs have the store's code, in a shop that adds it to addresses.
	BaseURL        string `json:"base_link_url"`
	SecureBaseURL  string `json:"secure_base_link_url"`
	MediaURL       string `json:"base_media_url"`
	SecureMediaURL string `json:"secure_base_media_url"`
}

type storeRows struct{ views, groups, websites, configs []storeRow }

// revision rises whenever the same shop would give other messages or records. A
// layout saved under another revision then differs, which starts a full sync.
const revision = 3

func (s *Source) layoutConfig() string {
	return fmt.Sprint(s.config.BaseURL, s.config.StoreViews, revision)
}

func (s *Source) readLayout(ctx context.Context) (layout, error) {
	_, err := s.client.readChanges(ctx, math.MaxInt32, 1)
	if err != nil && !noExport(err) {
		return layout{}, err
	}
	shop := layout{Config: s.layoutConfig(), Export: err == nil}
	s = s.through(shop)
	var rows storeRows
	for _, route := range []struct {
		path  string
		reply *[]storeRow
	}{
		{"store/storeViews", &rows.views}, {"store/storeGroups", &rows.groups},
		{"store/websites", &rows.websites}, {"store/storeConfigs", &rows.configs},
	} {
		if err := s.client.Get(ctx, adminScope, route.path, nil, route.reply); err != nil {
			return layout{}, err
		}
	}
	chosen, err := s.chooseViews(rows.views)
	if err != nil {
		return layout{}, err
	}
	for _, store := range chosen {
		v, err := s.describeView(ctx, store, rows)
		if err != nil {
			return layout{}, err
		}
		shop.Views = append(shop.Views, v)
	}
	if shop.Export {
		return shop, nil
	}
	_, err = s.client.salableLevels(ctx, shop.Views[0].WebsiteCode, []int{0})
	if shop.MSI = !api.RouteMissing(err); shop.MSI {
		return shop, err
	}
	return shop, nil
}

func (s *Source) chooseViews(stores []storeRow) ([]storeRow, error) {
	var chosen []storeRow
	var codes []string
	for _, store := range stores {
		if store.ID == 0 {
			continue
		}
		codes = append(codes, store.Code)
		if _, named := s.config.StoreViews[store.Code]; store.Active != "0" && (named || len(s.config.StoreViews) == 0) {
			chosen = append(chosen, store)
		}
	}
	for _, code := range slices.Sorted(maps.Keys(s.config.StoreViews)) {
		if !slices.Contains(codes, code) {
			return nil, fmt.Errorf("store_views names %q, but the shop's store views are: %s", code, strings.Join(codes, ", "))
		}
	}
	if len(chosen) == 0 {
		return nil, errors.New("the shop lists no active store view to mirror")
	}
	slices.SortFunc(chosen, func(a, b storeRow) int { return cmp.Compare(a.ID, b.ID) })
	return chosen, nil
}

func (s *Source) describeView(ctx context.Context, store storeRow, rows storeRows) (view, error) {
	group := slices.IndexFunc(rows.groups, func(r storeRow) bool { return r.ID == store.Group })
	website := slices.IndexFunc(rows.websites, func(r storeRow) bool { return r.ID == store.Website })
	at := slices.IndexFunc(rows.configs, func(r storeRow) bool { return r.Code == store.Code })
	if group < 0 || website < 0 || at < 0 {
		return view{}, fmt.Errorf("the shop lists no group, website or configuration for the store view %q", store.Code)
	}
	settings := rows.configs[at]
	v := view{
		ID: int(store.ID), Code: store.Code, Name: cmp.Or(s.config.StoreViews[store.Code], store.Code),
		WebsiteID: int(store.Website), WebsiteCode: rows.websites[website].Code,
		RootCategory: int(rows.groups[group].RootCategory),
		Locale:       strings.ReplaceAll(settings.Locale, "_", "-"), Timezone: settings.Timezone,
		Currency: settings.BaseCurrency, Rate: decimal.NewFromInt(1),
		BaseURL:  strings.TrimSuffix(cmp.Or(settings.SecureBaseURL, settings.BaseURL), "/") + "/",
		MediaURL: strings.TrimSuffix(cmp.Or(settings.SecureMediaURL, settings.MediaURL), "/") + "/",
	}
	if settings.DisplayCurrency == "" || settings.DisplayCurrency == settings.BaseCurrency {
		return v, nil
	}
	return v, s.adoptCurrency(ctx, &v, settings.DisplayCurrency)
}

// adoptCurrency keeps the base currency when the other has no rate, as the storefront does.
func (s *Source) adoptCurrency(ctx context.Context, v *view, currency string) error {
	var reply struct {
		Rates []struct {
			To   string          `json:"currency_to"`
			Rate decimal.Decimal `json:"rate"`
		} `json:"exchange_rates"`
	}
	err := s.client.Get(ctx, v.Code, "directory/currency", nil, &reply)
	for _, rate := range reply.Rates {
		if rate.To == currency && rate.Rate.IsPositive() {
			v.Currency, v.Rate = currency, rate.Rate
		}
	}
	return err
}

func (l layout) equal(other layout) bool { return fmt.Sprint(l) == fmt.Sprint(other) }
