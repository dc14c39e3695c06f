package magento

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/udl-go/udl/internal/magento/api"
)

type category struct {
	ID       integer          `json:"id"`
	ParentID integer          `json:"parent_id"`
	Name     text             `json:"name"`
	Active   text             `json:"is_active"`
	InMenu   text             `json:"include_in_menu"`
	Position integer          `json:"position"`
	Path     string           `json:"path"`
	Custom   customAttributes `json:"custom_attributes"`
}

// categoryTimes holds the updated_at of each imported category, by id.
type categoryTimes map[int]string

// refreshCategories imports the whole tree, since moving or disabling one
// category changes all below it without a trace on them.
func (l *lookup) refreshCategories(ctx context.Context) error {
	known, err := load[categoryTimes](ctx, l.state, stateCategories)
	if err != nil {
		return err
	}
	l.state.resolve(subjectCategories)
	current := categoryTimes{}
	now := l.client.ShopTime()
	for _, v := range l.shop.Views {
		rows, err := l.client.allRows(ctx, listing{scope: v.Code, path: categoriesPath})
		if err != nil {
			return err
		}
		if err := l.sendTree(v, rows); err != nil {
			return err
		}
		for _, r := range rows {
			current[r.ID] = settledTime(r.UpdatedAt, now)
		}
	}

	missing := slices.DeleteFunc(sortedIDs(known), func(id int) bool {
		_, listed := current[id]
		return listed
	})
	for chunk := range slices.Chunk(missing, idsPerRequest) {
		rows, err := l.client.allRows(ctx, listing{scope: adminScope, path: categoriesPath, fields: headFields}.where(idIn(chunk...)))
		if err != nil {
			return err
		}
		if len(rows) > 0 {
			return fmt.Errorf("category %d exists, yet the list of categories left it out", rows[0].ID)
		}
	}
	for _, id := range missing {
		l.out.withdraw(importCategories, strconv.Itoa(id), "")
	}
	l.state.save(stateCategories, current)
	return nil
}

// settledTime is empty for a time that a later save could share, so that the next poll reads again.
func settledTime(updatedAt string, readAt time.Time) string {
	if at, err := time.Parse(sqlTime, updatedAt); err == nil && at.After(readAt.Add(-stampGrain)) && at.Before(readAt.Add(pollOverlap)) {
		return ""
	}
	return updatedAt
}

func (l *lookup) sendTree(v view, rows []row) error {
	if len(rows) == 0 {
		return errors.New("read categories/list: the shop lists none, not even a root")
	}
	tree, unreadable := make(map[string]category, len(rows)), map[string]bool{}
	for _, r := range rows {
		var c category
		if err := json.Unmarshal(r.body, &c); err != nil {
			l.state.report(subjectCategories, fmt.Sprintf("category %d and those below it are not up to date: %v", r.ID, err))
			unreadable[strconv.Itoa(r.ID)] = true
		}
		tree[c.ID.String()] = c
	}
	for _, r := range rows {
		id := strconv.Itoa(r.ID)
		// A path runs from the root of all trees through the store's root, neither of which shoppers see.
		path := strings.Split(tree[id].Path, "/")
		if unreadable[id] || slices.ContainsFunc(path, func(above string) bool { return unreadable[above] }) {
			continue
		}
		if len(path) < 3 || path[1] != strconv.Itoa(v.RootCategory) {
			l.out.withdraw(importCategories, id, v.Name)
			continue
		}
		l.out.send(importCategories, tree[id].message(l.out.whole(id, v.Name), v, path[2:], tree))
	}
	return nil
}

// message takes the ids from the category's top-level ancestor down to itself.
func (c category) message(head envelope, v view, line []string, tree map[string]category) categoryMessage {
	message := categoryMessage{
		envelope: head, Name: plain(c.Name), URLKey: c.Custom["url_key"], URLPath: c.Custom["url_path"],
		Position: c.Position, Enabled: c.Active.IsSet(), IncludeInMenu: c.InMenu != "0", Anchor: c.Custom["is_anchor"].IsSet(),
		Description: v.render(c.Custom["description"]),
		Image:       imageMessage{URL: v.categoryImageURL(string(c.Custom["image"]))},
		SEO:         seoMessage{c.Custom["meta_title"], c.Custom["meta_description"], c.Custom["meta_keywords"]},
	}
	if len(line) > 1 {
		message.ParentID = c.ParentID.String()
	}
	keys := make([]string, len(line))
	for i, id := range line {
		// The children of a disabled category keep their pages, but the menu no longer leads to them.
		message.IncludeInMenu = message.IncludeInMenu && tree[id].Active.IsSet()
		keys[i] = string(tree[id].Custom["url_key"])
	}
	if message.URLPath == "" && !slices.Contains(keys, "") {
		message.URLPath = text(strings.Join(keys, "/"))
	}
	return message
}

// categoryImageURL takes a file name or, since 2.3.4, a path from the web root.
func (v view) categoryImageURL(image string) string {
	if image == "" || strings.Contains(image, "://") {
		return image
	}
	if _, inMedia, ok := strings.Cut(image, "media/"); ok {
		return v.mediaURL(inMedia)
	}
	return v.mediaURL("catalog/category/" + strings.TrimPrefix(image, "/"))
}

func (v view) mediaURL(file string) string {
	return v.MediaURL + (&url.URL{Path: file}).EscapedPath()
}

// reassigned finds the products that joined, left or moved within the
// categories. An edit on the category's page leaves no trace on them.
func (l *lookup) reassigned(ctx context.Context, categories []int) ([]int, error) {
	if len(categories) == 0 {
		return nil, nil
	}
	records, err := l.allRecords()
	if err != nil {
		return nil, err
	}
	var changed []int
	for _, category := range categories {
		positions, err := l.client.readAssignments(ctx, category)
		if err != nil {
			return nil, err
		}
		for id, r := range records {
			before, was := r.Categories[category]
			now, is := positions[foldSKU(r.SKU)]
			if was != is || before != now {
				changed = append(changed, id)
			}
		}
	}
	return distinct(changed), nil
}

// readAssignments returns positions by folded SKU, and none for a deleted category.
func (c *client) readAssignments(ctx context.Context, category int) (map[string]int, error) {
	var assignments []struct {
		SKU      text    `json:"sku"`
		Position integer `json:"position"`
	}
	err := c.Get(ctx, adminScope, fmt.Sprintf("categories/%d/products", category), nil, &assignments)
	if err != nil && !api.RouteMissing(err) {
		return nil, err
	}
	positions := make(map[string]int, len(assignments))
	for _, assignment := range assignments {
		positions[foldSKU(assignment.SKU)] = int(assignment.Position)
	}
	return positions, nil
}
