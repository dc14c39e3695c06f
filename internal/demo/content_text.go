package demo

import (
	"fmt"
	"time"

	"github.com/udl-go/udl/internal/sim/contentfulsim"
	"github.com/udl-go/udl/internal/sim/shopsim"
)

const (
	english = "en-US"
	german  = "de-DE"
)

func storyType() contentfulsim.ContentType {
	return contentfulsim.ContentType{
		ID: "productStory", Name: "Product story", Description: "The editorial part of a product page.",
		Fields: []contentfulsim.Field{
			{ID: "handle", Name: "Product handle", Type: "Symbol", Required: true},
			{ID: "title", Name: "Title", Type: "Symbol", Localized: true, Required: true},
			{ID: "summary", Name: "Summary", Type: "Text", Localized: true},
			{ID: "body", Name: "Body", Type: "RichText", Localized: true},
			{ID: "image", Name: "Image", Type: "Link", LinkType: contentfulsim.Asset},
			{ID: "next", Name: "Next story", Type: "Link", LinkType: contentfulsim.Entry, LinkContentTypes: []string{"productStory"}},
			{ID: "seeAlso", Name: "See also", Type: "Link", List: true, LinkType: contentfulsim.Entry, LinkContentTypes: []string{"productStory"}},
		},
	}
}

// story has the product's title in its summary.
type story struct{ title, summary, body string }

func stories() []map[string]story {
	return []map[string]story{{
		english: {
			"Eleven prototypes later",
			"The %s took two winters to get right.",
			"We lived with each prototype for a month and wrote down whatever annoyed us. The eleventh left the page blank.",
		},
		german: {
			"Elf Prototypen später",
			"%s: Zwei Winter hat es gedauert, bis alles stimmte.",
			"Mit jedem Prototyp haben wir einen Monat gelebt und notiert, was uns störte. Beim elften blieb das Blatt leer.",
		},
	}, {
		english: {
			"A colour from the coast",
			"The palette of the %s began with a pocketful of pebbles.",
			"We matched them wet and dry, in morning light and under a lamp, and kept only the shades that held up in all four.",
		},
		german: {
			"Eine Farbe von der Küste",
			"%s: Am Anfang der Farben stand eine Handvoll Kiesel.",
			"Wir haben sie nass und trocken verglichen, im Morgenlicht und unter der Lampe. Geblieben ist, was jedes Mal überzeugte.",
		},
	}, {
		english: {
			"Made to be mended",
			"Every part of the %s can be repaired.",
			"The workshop keeps spares from each run. What comes back to us shows where the next batch should be stronger.",
		},
	}, {
		english: {
			"Small batches, on purpose",
			"We make the %s forty at a time.",
			"That is as many as one bench can finish in a week without hurrying, and few enough to look at each one twice.",
		},
		german: {title: "Kleine Serien, mit Absicht"},
	}}
}

// storyFields leaves some German out, which shows the fallback to English.
func storyFields(product *shopsim.Product, serial int) contentfulsim.Fields {
	fields := contentfulsim.Fields{"handle": {english: product.Handle}, "title": {}, "summary": {}, "body": {}}
	for locale, text := range stories()[serial%len(stories())] {
		fields["title"][locale] = text.title
		if text.body != "" {
			fields["summary"][locale] = fmt.Sprintf(text.summary, product.Title)
			fields["body"][locale] = contentfulsim.Document(contentfulsim.Paragraph(text.body))
		}
	}
	return fields
}

func reviewMessages(product *shopsim.Product, serial int) []settings {
	samples := []struct {
		rating      int
		title, body string
	}{
		{5, "Better than the pictures", "The colour is deeper in daylight, and the finish is careful all the way round."},
		{4, "In use every day", "Three months in, it looks much as it did when it arrived."},
		{5, "Bought a second", "The first was meant as a gift and never left the house."},
		{3, "Good, but slow to arrive", "No complaints about the thing itself. Delivery took nearly two weeks."},
		{5, "Worth the price", "Plainly made to last, and packed without a scrap of plastic."},
		{4, "Just as described", "The measurements were right and the care advice was useful."},
		{4, "Simple and well made", "Nothing about it shouts, which is why I chose it."},
	}
	messages := make([]settings, 2+serial%3)
	for i := range messages {
		sample := samples[(3*serial+i)%len(samples)]
		messages[i] = settings{
			"operation": "upsert", "nodeType": "Review", "nodeId": fmt.Sprintf("%d-%d", serial+1, i+1),
			"data": settings{
				"handle": product.Handle, "rating": sample.rating, "title": sample.title, "body": sample.body,
				"date": time.Date(2026, time.June, 28-serial%20-23*i, 0, 0, 0, 0, time.UTC).Format(time.DateOnly),
			},
		}
	}
	return messages
}
