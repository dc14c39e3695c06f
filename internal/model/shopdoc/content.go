package shopdoc

import "strings"

// Shop is the ShopifyShop.
type Shop struct {
	ShopifyID     string  `json:"shopifyId"`
	Name          string  `json:"name"`
	Description   *string `json:"description"`
	PrimaryDomain Domain  `json:"primaryDomain"`
}

// Domain is where the online store is.
type Domain struct {
	Host string `json:"host"`
	URL  string `json:"url"`
}

// Policy is a ShopifyShopPolicy.
type Policy struct {
	ShopifyID string `json:"shopifyId"`
	// Handle is the Storefront API's, such as privacy-policy.
	Handle string `json:"handle"`
	Title  string `json:"title"`
	Body   string `json:"body"`
	URL    string `json:"url"`
}

// Menu is a ShopifyMenu.
type Menu struct {
	ShopifyID string     `json:"shopifyId"`
	Handle    string     `json:"handle"`
	Title     string     `json:"title"`
	Items     []MenuItem `json:"items"`
}

// MenuItem is one link. An item whose Resource is not stored is left out, with the items below it.
type MenuItem struct {
	ShopifyID string     `json:"shopifyId"`
	Title     string     `json:"title"`
	Type      string     `json:"type"`
	URL       *string    `json:"url"`
	Tags      []string   `json:"tags"`
	Resource  *Ref       `json:"resource"`
	Items     []MenuItem `json:"items"`
}

// Page is a ShopifyPage.
type Page struct {
	ShopifyID   string `json:"shopifyId"`
	Handle      string `json:"handle"`
	Title       string `json:"title"`
	Body        string `json:"body"`
	BodySummary string `json:"bodySummary"`
	SEO         SEO    `json:"seo"`
	Schedule
}

// Schedule says whether and since when a page or an article is shown.
type Schedule struct {
	// Published and UpdatedAt are as on Product.
	Published   bool    `json:"published"`
	PublishedAt *string `json:"publishedAt"`
	CreatedAt   string  `json:"createdAt"`
	UpdatedAt   string  `json:"updatedAt"`
}

// Blog is a ShopifyBlog. Its articles refer to it.
type Blog struct {
	ShopifyID string `json:"shopifyId"`
	Handle    string `json:"handle"`
	Title     string `json:"title"`
	SEO       SEO    `json:"seo"`
}

// Article is a ShopifyArticle.
type Article struct {
	ShopifyID   string   `json:"shopifyId"`
	Handle      string   `json:"handle"`
	Title       string   `json:"title"`
	ContentHTML string   `json:"contentHtml"`
	ExcerptHTML *string  `json:"excerptHtml"`
	Author      *Author  `json:"author"`
	Image       *Image   `json:"image"`
	Tags        []string `json:"tags"`
	SEO         SEO      `json:"seo"`
	Blog        Ref      `json:"blog"`
	Schedule
}

// Author wrote an article.
type Author struct {
	Name string `json:"name"`
}

// Redirect is a ShopifyUrlRedirect.
type Redirect struct {
	ShopifyID string `json:"shopifyId"`
	Path      string `json:"path"`
	Target    string `json:"target"`
	// Handle is the RedirectKey of Path, under the name that Postgres indexes.
	Handle string `json:"handle"`
}

// RedirectKey is equal for paths that differ only in letter case or in the slashes at their ends.
func RedirectKey(path string) string { return "/" + strings.Trim(strings.ToLower(path), "/") }
