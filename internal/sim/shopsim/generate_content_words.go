package shopsim

import (
	"cmp"
	"slices"
	"strings"
)

func germanContent() map[string]string {
	return map[string]string{
		"About": "Über uns", "Shipping and returns": "Versand und Rückgabe", "Wholesale terms": "Konditionen für Händler",
		"About the workshop": "Über die Werkstatt", "Why our range is small.": "Warum unser Sortiment klein ist.",
		"Main menu": "Hauptmenü", "Footer": "Fußzeile", "Shop": "Sortiment", "Journal": "Magazin",
		"Privacy policy": "Datenschutz", "Refund policy": "Erstattung", "Legal notice": "Impressum",
		"How to wash wool": "Wolle richtig waschen", "Mixing a glaze": "Eine Glasur mischen", "Tees and hoodies": "T-Shirts und Hoodies",
		"Subscribe and save": "Im Abo günstiger", "Delivery": "Lieferung", "Every month": "Monatlich", "Every 3 months": "Alle 3 Monate",
		"Every month, 15% off": "Monatlich, 15 % Rabatt", "Every 3 months, 10% off": "Alle 3 Monate, 10 % Rabatt",

		"<p>We make a small range, and we make it slowly. Each piece stays on sale for years.</p>": "<p>Wir fertigen wenig, und wir lassen uns Zeit. " +
			"Jedes Stück bleibt jahrelang im Sortiment.</p>",
		"<p>Orders leave within two working days. Send anything back within 30 days.</p>": "<p>Wir versenden binnen zwei Werktagen. " +
			"Zurückschicken können Sie alles 30 Tage lang.</p>",
		"<p>Seldom, in cool water, and dry it flat.</p>":                       "<p>Selten, in kühlem Wasser, und liegend trocknen.</p>",
		"<p>Eleven test tiles went into the kiln, and one came out right.</p>": "<p>Elf Proben kamen in den Ofen, und eine ist gelungen.</p>",
		"<p>This shop is simulated, and keeps nothing about you.</p>":          "<p>Dieser Shop ist simuliert und speichert nichts über Sie.</p>",
		"<p>We refund what comes back unused within 30 days.</p>":              "<p>Wir erstatten, was binnen 30 Tagen unbenutzt zurückkommt.</p>",

		measuringAdvice: strings.NewReplacer("Measure around the chest", "Messen Sie um die Brust", "under the arms", "unter den Armen",
			"Between two sizes, take the larger", "Zwischen zwei Größen passt die größere").Replace(measuringAdvice),
	}
}

// contentTranslator puts the generated content into German. What has no entry in its words keeps the original.
type contentTranslator struct {
	*edit
	words map[string]string
}

func (e *edit) translateContent() {
	if !slices.ContainsFunc(e.catalog.markets.Locales, func(locale Locale) bool { return locale.Code == "de" }) {
		return
	}
	t := contentTranslator{e, germanContent()}
	for _, collection := range e.catalog.collections {
		t.words[collection.Title] = cmp.Or(t.words[collection.Title], e.catalog.textIn(BackupCountry, "de", collection.GID(), "title", ""))
	}
	for _, item := range e.catalog.content {
		t.item(item)
	}
}

func (t contentTranslator) item(item Content) {
	id := item.GID()
	switch typed := item.(type) {
	case *Page:
		t.titled(id, typed.Title)
		t.put(id, "body_html", typed.Body, "meta_title", typed.SEO.Title, "meta_description", typed.SEO.Description)
	case *Article:
		t.titled(id, typed.Title)
		t.put(id, "body_html", typed.Body, "summary_html", typed.Summary)
	case *Blog:
		t.titled(id, typed.Title)
	case *ShopPolicy:
		t.put(id, "body", typed.Body)
	case *Menu:
		t.put(id, "title", typed.Title)
		t.links(typed.Items)
	case *Metaobject:
		t.put(id, "title", typed.Values["title"], "advice", typed.Values["advice"])
	case *SellingPlanGroup:
		t.put(id, "name", typed.Name, "option1", strings.Join(typed.Options, ""))
		for _, plan := range typed.Plans {
			t.put(plan.GID(), "name", plan.Name, "option1", strings.Join(plan.Options, ""))
		}
	}
}

// put takes keys and their originals in turn.
func (t contentTranslator) put(resource string, keysAndOriginals ...string) {
	for pair := range slices.Chunk(keysAndOriginals, 2) {
		t.translate(resource, Translation{Locale: "de", Key: pair[0], Value: t.words[pair[1]]})
	}
}

func (t contentTranslator) titled(resource, title string) {
	if t.put(resource, "title", title); t.words[title] != "" {
		t.translate(resource, Translation{Locale: "de", Key: "handle", Value: strings.ReplaceAll(slug(t.words[title]), "ü", "ue")})
	}
}

func (t contentTranslator) links(items []MenuItem) {
	for _, item := range items {
		t.put(item.LinkGID(), "title", item.Title)
		t.links(item.Items)
	}
}
