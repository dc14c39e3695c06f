package shopsim

import "time"

// Content is anything that a shop has beside its catalogue. Save stores it.
type Content interface {
	// Typename returns the GraphQL type.
	Typename() string
	// GID returns the global id.
	GID() string
	rowID() ID
	stamp() *Stamp
}

// Stamp is what Save fills in.
type Stamp struct {
	ID                   ID
	CreatedAt, UpdatedAt time.Time
	// Kind is the GraphQL type.
	Kind string
}

func (s *Stamp) rowID() ID     { return s.ID }
func (s *Stamp) stamp() *Stamp { return s }

// Typename returns the GraphQL type.
func (s *Stamp) Typename() string { return s.Kind }

// GID returns the global id.
func (s *Stamp) GID() string { return gid(s.Kind, s.ID) }

// Details replaces the shop's name and description.
type Details struct {
	Stamp
	Name, Description string
}

// ShopPolicy is a legal text. One whose Body is empty is still listed.
type ShopPolicy struct {
	Stamp
	// Type is a ShopPolicyType, such as "REFUND_POLICY".
	Type, Title, Body string
}

// Text is what pages and articles have in common.
type Text struct {
	Handle, Title, Body string
	SEO                 SEO
	Hidden              bool
	// PublishedAt defaults to now. Nothing moves when a later time arrives.
	PublishedAt time.Time
}

func (t *Text) shownAt(now time.Time) bool { return !t.Hidden && !t.PublishedAt.After(now) }

// Page is a page of the online store.
type Page struct {
	Stamp
	Text
}

// Blog holds articles, which are deleted with it.
type Blog struct {
	Stamp
	Handle, Title string
	SEO           SEO
}

// Article is a blog's post.
type Article struct {
	Stamp
	Text
	Blog            ID
	Summary, Author string
	Tags            []string
	Image           *Image
}

// Menu has up to three levels of items.
type Menu struct {
	Stamp
	Handle, Title string
	Items         []MenuItem
}

// MenuItem leads to a Resource, given by its global id, or else to a URL.
type MenuItem struct {
	ID                   ID
	Title, Resource, URL string
	Items                []MenuItem
}

// LinkGID returns the global id under which the item is translated.
func (i MenuItem) LinkGID() string { return gid("Link", i.ID) }

// Redirect sends a path of the online store elsewhere.
type Redirect struct {
	Stamp
	Path, Target string
}

// MetaobjectDefinition is a type of metaobject. Its entries are deleted with it, and send no webhook then.
type MetaobjectDefinition struct {
	Stamp
	Type, Name string
	Private    bool
	// Publishable gives its entries a status. Without one, an entry's Draft means nothing.
	Publishable bool
	Fields      []FieldDefinition
}

// FieldDefinition is a field of a metaobject.
type FieldDefinition struct {
	// Type defaults to single_line_text_field.
	Key, Type string
	// Targets are the definitions that a metaobject or mixed reference allows.
	Targets []ID
}

// Metaobject is an entry of a definition.
type Metaobject struct {
	Stamp
	Definition ID
	Handle     string
	Draft      bool
	// Values are by key. A reference is written as in a metafield.
	Values map[string]string
	// Unindexed keeps the entry out of lists, as happens just after its definition has changed.
	Unindexed bool
}

// SellingPlanGroup belongs to another app, so only the search app_id:ALL lists it.
type SellingPlanGroup struct {
	Stamp
	Name               string
	Options            []string
	Plans              []SellingPlan
	Products, Variants []ID
}

// SellingPlan is a subscription or, without an Interval, a pre-order with a deposit.
type SellingPlan struct {
	ID                ID
	Name, Description string
	Options           []string
	// Interval is DAY, WEEK, MONTH or YEAR.
	Interval      string
	IntervalCount int
	// Discounts has at most two. The second starts after the order AfterCycle.
	Discounts      []Discount
	AfterCycle     int
	DepositPercent float64
}

// GID returns the global id.
func (p SellingPlan) GID() string { return gid("SellingPlan", p.ID) }

// Discount is a percentage off, or an Amount off if that is set.
type Discount struct {
	Percent float64
	Amount  string
}

// Swatch is shown by every option value of that name. A change to it leaves no trace on any product.
type Swatch struct {
	Stamp
	Value, Color string
	Image        ID
}
