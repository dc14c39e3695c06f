package shopify

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/shopify/api"
	"github.com/udl-go/udl/internal/shopify/shopql"
	"github.com/udl-go/udl/internal/source"
)

// audiencesPerRead keeps a read of 250 resources within 1,000 points.
const audiencesPerRead = 80

type phraseKey struct {
	audience shopql.Audience
	key      string
}

// translator turns what Shopify has translated into overlays.
type translator struct {
	session
	parts partIDs
	// phrases has an entry for each resource whose translations have been read, even if it has none.
	phrases map[string]map[phraseKey]string
}

func newTranslator(s session) *translator {
	return &translator{session: s, parts: partIDs{}, phrases: map[string]map[phraseKey]string{}}
}

// translating reports whether anything but the original texts is mirrored.
func (s session) translating() bool { return len(s.queries.Audiences) > 0 }

// learn takes the translations that came with a resource and with its parts.
func (t *translator) learn(resource gjson.Result) {
	id := resource.Get("id").Str
	resource.ForEach(func(alias, value gjson.Result) bool {
		if number, ok := strings.CutPrefix(alias.Str, shopql.TextsAlias); ok {
			t.learnRows(id, number, value)
		} else if alias.Str == "optionParts" || alias.Str == "optionValues" || alias.Str == "imagePart" {
			for _, part := range value.Array() {
				t.learn(part)
			}
		}
		return true
	})
}

func (t *translator) learnRows(id, audienceNumber string, rows gjson.Result) {
	index, err := strconv.Atoi(audienceNumber)
	if err != nil || index < 0 || index >= len(t.queries.Audiences) {
		return
	}
	phrases := t.phrases[id]
	for _, row := range rows.Array() {
		if phrases == nil {
			phrases = map[phraseKey]string{}
		}
		phrases[phraseKey{t.queries.Audiences[index], row.Get("key").Str}] = row.Get("value").Str
	}
	t.phrases[id] = phrases
}

// fetch reads the translations of resources. Shopify leaves out one that has been deleted.
func (t *translator) fetch(ctx context.Context, ids []string, size int) error {
	for batch := range slices.Chunk(ids, size) {
		for from := 0; from < len(t.queries.Audiences); from += audiencesPerRead {
			var data struct{ Page connection[json.RawMessage] }
			query := t.queries.Translations(from, min(from+audiencesPerRead, len(t.queries.Audiences)))
			err := t.doSized(ctx, query, variables{"ids": batch, "first": len(batch)}, len(batch), &data)
			if api.TooHeavy(err) && len(batch) > 1 {
				err = t.fetch(ctx, batch, (len(batch)+1)/2)
			}
			if err != nil {
				return err
			}
			for _, resource := range data.Page.Nodes {
				t.learn(gjson.ParseBytes(resource))
			}
		}
	}
	return nil
}

// translate adds translation nodes to entities. Only what they store is asked for, so nothing hidden is read.
func (t *translator) translate(ctx context.Context, entities []*source.Entity) error {
	if !t.translating() {
		return nil
	}
	texts, unread := make([][][]text, len(entities)), map[string]bool{}
	for i, entity := range entities {
		texts[i] = make([][]text, len(entity.Nodes))
		for n, node := range entity.Nodes {
			if !model.IsOverlay(node.Type) {
				texts[i][n] = textsOf(gidPrefix+node.Key, node.Data, t.parts)
			}
			for _, each := range texts[i][n] {
				if _, read := t.phrases[each.resource]; !read {
					unread[each.resource] = true
				}
			}
		}
	}
	if err := t.fetch(ctx, slices.Sorted(maps.Keys(unread)), shopql.MaxPage); err != nil {
		return fmt.Errorf("read translations: %w", err)
	}
	for i, entity := range entities {
		for n, own := range texts[i] {
			if err := t.attach(entity, n, own); err != nil {
				return fmt.Errorf("translate %s: %w", entity.Key.ID, err)
			}
		}
	}
	return nil
}

// attach adds the translations of an entity's n-th node. A file is an entity of one node, so it carries its own.
func (t *translator) attach(entity *source.Entity, n int, texts []text) error {
	node := entity.Nodes[n]
	translations, err := t.translationsOf(node.Data, texts)
	if err != nil || len(translations) == 0 {
		return err
	}
	if node.Type == model.ShopifyFile {
		entity.Nodes[n].Data, err = sjson.SetRawBytes(node.Data, fileTranslations, shopdoc.Encode(translations))
		return err
	}
	for _, locale := range slices.Sorted(maps.Keys(translations)) {
		entity.Nodes = append(entity.Nodes, translationNode(node, locale, translations[locale]))
	}
	return nil
}

// fileTranslations is the field of a file's document that holds them.
const fileTranslations = "translations"

// translationsOf returns how a document differs in each language.
func (t *translator) translationsOf(document []byte, texts []text) (map[string]shopdoc.Translation, error) {
	texts = slices.DeleteFunc(texts, func(each text) bool { return len(t.phrases[each.resource]) == 0 })
	translations := map[string]shopdoc.Translation{}
	if len(texts) == 0 {
		return translations, nil
	}
	original := fieldsWith(document, texts)
	for _, language := range t.shop.Languages {
		general, _, err := t.rewrite(original, texts, shopql.Audience{Locale: language.Code})
		if err != nil {
			return nil, err
		}
		byCountry := map[string]shopdoc.Fields{}
		for _, each := range t.shop.Countries {
			if !t.shop.adapts(each, language) {
				continue
			}
			adapted, differs, err := t.rewrite(general, texts, shopql.Audience{Locale: language.Code, Market: each.Market})
			if err != nil {
				return nil, err
			}
			if differs {
				byCountry[each.Code] = adapted
			}
		}
		if translation := shopdoc.TranslationOfFields(original, general, byCountry); !translation.IsEmpty() {
			translations[language.Code] = translation
		}
	}
	return translations, nil
}

// fieldsWith returns the fields that hold the texts, since comparing the rest would be wasted.
func fieldsWith(document []byte, texts []text) shopdoc.Fields {
	fields := shopdoc.Fields{}
	for _, each := range texts {
		name, _, _ := strings.Cut(each.path, ".")
		fields[name] = nil
	}
	for name, value := range gjson.ParseBytes(document).ForEach {
		if _, wanted := fields[name.Str]; wanted {
			fields[name.Str] = json.RawMessage(value.Raw)
		}
	}
	return fields
}

// rewrite returns the fields with one audience's texts. A handle belongs to a language, and never to a market.
func (t *translator) rewrite(original shopdoc.Fields, texts []text, audience shopql.Audience) (fields shopdoc.Fields, differs bool, err error) {
	fields = original
	for _, each := range texts {
		phrase := t.phrases[each.resource][phraseKey{audience, each.key}]
		if phrase == "" || each.path == "handle" && audience.Market != "" {
			continue
		}
		if each.derive != nil {
			phrase = each.derive(phrase)
		}
		if !differs {
			fields, differs = maps.Clone(original), true
		}
		if name, within, nested := strings.Cut(each.path, "."); !nested {
			fields[name] = shopdoc.Encode(phrase)
		} else if fields[name], err = sjson.SetBytes(fields[name], within, phrase); err != nil {
			return nil, false, err
		}
	}
	return fields, differs, nil
}
