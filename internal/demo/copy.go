package demo

import (
	"context"
	"fmt"
	"net/http"
	"regexp"

	"github.com/udl-go/udl/internal/sim/contentfulsim"
)

const copyTypeID = "productCopy"

// An entry's id is its product's handle, so that must be one that Contentful allows.
var entryIDPattern = regexp.MustCompile(`^[A-Za-z0-9._-]{1,64}$`)

func copyType() contentfulsim.ContentType {
	return contentfulsim.ContentType{
		ID: copyTypeID, Name: "Product copy", Description: "Replaces the shop's own words for a product.",
		Fields: []contentfulsim.Field{
			{ID: "handle", Name: "Product handle", Type: "Symbol", Required: true},
			{ID: "title", Name: "Title", Type: "Symbol", Localized: true},
			{ID: "body", Name: "Body", Type: "RichText", Localized: true},
		},
	}
}

// copyDesk edits the simulated space as an editor would, so each change reaches the server by Contentful's webhook.
type copyDesk struct {
	space              *contentfulsim.Space
	webhookURL, secret string
}

// ServeHTTP publishes a product's entry, whole, for POST and unpublishes it for DELETE.
func (d *copyDesk) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	handle := r.FormValue("handle")
	if !entryIDPattern.MatchString(handle) {
		http.Error(w, "send a product's handle of up to 64 characters, such as handle=harbour-cotton-tee", http.StatusBadRequest)
		return
	}
	notice := contentfulsim.Webhook{Kind: contentfulsim.Entry, ID: handle, Action: "publish"}
	if r.Method == http.MethodDelete {
		notice.Action = "unpublish"
		d.space.Unpublish(contentfulsim.Entry, handle)
	} else {
		d.space.PublishEntry(handle, copyTypeID, copyFields(handle, r))
	}
	if err := d.send(r.Context(), notice); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.WriteHeader(http.StatusNoContent)
}

func copyFields(handle string, r *http.Request) contentfulsim.Fields {
	fields := contentfulsim.Fields{"handle": {english: handle}, "title": {}, "body": {}}
	for locale, suffix := range map[string]string{english: "", german: "_de"} {
		if title := r.PostFormValue("title" + suffix); title != "" {
			fields["title"][locale] = title
		}
		if body := r.PostFormValue("body" + suffix); body != "" {
			fields["body"][locale] = contentfulsim.Document(contentfulsim.Paragraph(body))
		}
	}
	return fields
}

func (d *copyDesk) send(ctx context.Context, notice contentfulsim.Webhook) error {
	request, err := notice.Request(ctx, d.webhookURL, d.secret)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("the webhook was answered with %s", response.Status)
	}
	return nil
}
