package graph

import (
	"context"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/model"
	"github.com/udl-go/udl/internal/model/shopdoc"
	"github.com/udl-go/udl/internal/read/cache"
	"github.com/udl-go/udl/internal/read/local"
	"github.com/udl-go/udl/internal/read/project"
	"github.com/udl-go/udl/internal/read/query"
)

func shopContentFields() resolverTable {
	return resolverTable{
		"ShopifyShop.policies": computed(func(r *request, shop project.Object, _ noArgs) (any, error) {
			return r.listPart(shopPolicies, model.ShopifyShopPolicy, plainListArgs{Source: new(shop.Node.Origin().Source)}, query.List{})
		}),
		"ShopifyBlog.articles": computed(func(r *request, blog project.Object, args window) (any, error) {
			list := query.List{Filter: inBlogs([]string{blog.Node.ID}), Sort: newestFirst()}
			return r.listPart(shopPages, model.ShopifyArticle, plainListArgs{new(blog.Node.Origin().Source), args}, list)
		}),
		"ShopifyMenuItem.url": computed(menuItemURL),
	}
}

// plainListArgs are the arguments of a root list that has no filter.
type plainListArgs struct {
	Source *string
	window
}

// listPart completes a list that has at most its filter and sort.
func (r *request) listPart(part shopPart, nodeType string, args plainListArgs, list query.List) (_ any, err error) {
	if list.Selection, err = part.selection(r, nodeType, args.Source); err != nil {
		return nil, err
	}
	list.Table, list.Limit, list.Offset = query.Nodes, args.Limit, args.Offset
	return r.list(list)
}

func answerList(ctx context.Context, part shopPart, nodeType string, args plainListArgs, list query.List) bool {
	return answer(ctx, func(r *request) (any, error) { return r.listPart(part, nodeType, args, list) })
}

// handled is the look-up of content that has a handle. Its gids are named as its type is.
func (k shopifyKeys) handled(nodeType string) lookup {
	return k.lookup(nodeType, []string{strings.TrimPrefix(nodeType, "Shopify")}, byKey("handle", cache.Handle, k.Handle))
}

// where narrows a look-up by an argument that no index has, and that says too little to be given alone.
func (l lookup) where(holds func(r *request, node project.Object) (bool, error)) lookup {
	for i, key := range l.keys {
		l.keys[i].find = func(r *request, nodeType, value string) (kept []string, err error) {
			ids, err := key.find(r, nodeType, value)
			for i := 0; err == nil && i < len(ids); i++ {
				var loaded any
				var passes bool
				if loaded, err = r.load(ids[i]); err != nil {
					break
				}
				if node, found := loaded.(project.Node); found && node.TypeName() == nodeType {
					passes, err = holds(r, node.Fields())
				}
				if passes {
					kept = append(kept, ids[i])
				}
			}
			return kept, err
		}
	}
	return l
}

func (*root) ShopifyShop(ctx context.Context, args struct{ Source *string }) bool {
	return answer(ctx, func(r *request) (any, error) {
		theShop := lookupKey{"source", new(""), func(r *request, nodeType, _ string) ([]string, error) {
			selection, err := shopDetails.selection(r, nodeType, args.Source)
			if err != nil {
				return nil, err
			}
			return r.list(query.List{Table: query.Nodes, Selection: selection})
		}}
		one := shopifyKeys{Source: args.Source}.lookup(model.ShopifyShop, nil)
		one.keys = []lookupKey{theShop}
		return one.find(r)
	})
}

func (*root) ShopifyMenu(ctx context.Context, args shopifyKeys) bool {
	return answer(ctx, shopNavigation.find(args.handled(model.ShopifyMenu)))
}

func (*root) AllShopifyMenus(ctx context.Context, args plainListArgs) bool {
	return answerList(ctx, shopNavigation, model.ShopifyMenu, args, query.List{})
}

// menuItemURL puts translated handles in the path, which Shopify gives with the original ones.
func menuItemURL(r *request, item project.Object, _ noArgs) (any, error) {
	address := item.JSON("url")
	translating := slices.ContainsFunc(r.context.shops, func(shop local.Shop) bool { return shop.Locale != "" })
	if !translating || item.Ref("resource") == "" || !strings.HasPrefix(address.Text(), "/") {
		return address, nil
	}
	// The paths are /products/HANDLE, /collections/HANDLE/TAG, /blogs/BLOG/ARTICLE and the like.
	segments := strings.Split(address.Text(), "/")
	translate := func(at int, node project.Node) {
		if at < len(segments) && segments[at] == storedHandle(node.Fields()) {
			segments[at] = node.Fields().Text("handle")
		}
	}
	if target, found := r.run.Peek(item.Ref("resource")); found {
		switch target.TypeName() {
		case model.ShopifyProduct, model.ShopifyCollection, model.ShopifyPage, model.ShopifyBlog:
			translate(2, target)
		case model.ShopifyArticle:
			translate(3, target)
			if blog, found := r.run.Peek(target.Fields().Ref("blog")); found && blog.TypeName() == model.ShopifyBlog {
				translate(2, blog)
			}
		}
	}
	return strings.Join(segments, "/"), nil
}

func (*root) ShopifyPage(ctx context.Context, args shopifyKeys) bool {
	return answer(ctx, shopPages.find(args.handled(model.ShopifyPage)))
}

func (*root) AllShopifyPages(ctx context.Context, args listArgs[shopifyTextFilter]) bool {
	list := query.List{Filter: args.Filter.condition(), Sort: orders(args.Sort, shopifyTextSortField)}
	return answerList(ctx, shopPages, model.ShopifyPage, plainListArgs{args.Source, args.window}, list)
}

func (*root) ShopifyBlog(ctx context.Context, args shopifyKeys) bool {
	return answer(ctx, shopPages.find(args.handled(model.ShopifyBlog)))
}

func (*root) AllShopifyBlogs(ctx context.Context, args plainListArgs) bool {
	return answerList(ctx, shopPages, model.ShopifyBlog, args, query.List{})
}

func (r *request) blogsWithHandle(handle string, source *string) ([]string, error) {
	return shopifyKeys{Handle: &handle, Source: source}.handled(model.ShopifyBlog).matches(r)
}

func (*root) ShopifyArticle(ctx context.Context, args struct {
	shopifyKeys
	Blog *string
},
) bool {
	article := args.handled(model.ShopifyArticle)
	if args.Blog != nil {
		article = article.where(func(r *request, found project.Object) (bool, error) {
			blogs, err := r.blogsWithHandle(*args.Blog, args.Source)
			return slices.Contains(blogs, found.Ref("blog")), err
		})
	}
	return answer(ctx, shopPages.find(article))
}

func (*root) AllShopifyArticles(ctx context.Context, args struct {
	listArgs[shopifyTextFilter]
	Blog *string
},
) bool {
	return answer(ctx, func(r *request) (any, error) {
		list := query.List{Filter: args.Filter.condition(), Sort: orders(args.Sort, shopifyTextSortField)}
		if len(list.Sort) == 0 {
			list.Sort = newestFirst()
		}
		if args.Blog != nil {
			blogs, err := r.blogsWithHandle(*args.Blog, args.Source)
			if err != nil {
				return nil, err
			}
			list.Filter = query.All(list.Filter, inBlogs(blogs))
		}
		return r.listPart(shopPages, model.ShopifyArticle, plainListArgs{args.Source, args.window}, list)
	})
}

func inBlogs(ids []string) query.Condition {
	gids := make([]string, len(ids))
	for i, id := range ids {
		parts, _ := model.SplitID(id)
		gids[i] = "gid://shopify/" + parts.Key
	}
	return (&stringFilter{In: &gids}).On(query.Document("blog", "shopifyId"))
}

func newestFirst() []query.Order {
	return []query.Order{{Field: shopifyTextSortField("PUBLISHED_AT"), Descending: true}}
}

func (*root) ShopifyRedirect(ctx context.Context, args struct {
	shopifyKeys
	Path *string
},
) bool {
	// Postgres indexes the first 512 characters of a handle, and a path may have twice as many.
	const indexed = 512
	wanted := shopdoc.RedirectKey(orDefault(args.Path, ""))
	var start *string
	if characters := []rune(wanted); args.Path != nil {
		start = new(string(characters[:min(len(characters), indexed)]))
	}
	redirect := args.lookup(model.ShopifyRedirect, []string{"UrlRedirect"}, byKey("path", cache.Handle, start))
	return answer(ctx, shopNavigation.find(redirect.where(func(_ *request, found project.Object) (bool, error) {
		return args.Path == nil || shopdoc.RedirectKey(found.Text("path")) == wanted, nil
	})))
}

func (*root) AllShopifyRedirects(ctx context.Context, args plainListArgs) bool {
	return answerList(ctx, shopNavigation, model.ShopifyRedirect, args, query.List{})
}

// shopifyTextFilter serves pages and articles. Each takes the conditions that its SDL names.
type shopifyTextFilter struct {
	Title, Handle, Tags, Author *stringFilter
	PublishedAt, UpdatedAt      *dateTimeFilter
	And, Or                     *[]*shopifyTextFilter
	Not                         *shopifyTextFilter
}

func (f *shopifyTextFilter) condition() query.Condition {
	if f == nil {
		return query.Condition{}
	}
	return query.Combine([]query.Condition{
		f.Title.On(query.Document("title")),
		f.Handle.On(query.Handle()),
		f.Tags.On(query.DocumentItems("tags")),
		f.Author.On(query.Document("author", "name")),
		f.PublishedAt.On(query.Document("publishedAt").AsTime()),
		f.UpdatedAt.On(query.Document("updatedAt").AsTime()),
	}, f.And, f.Or, f.Not, (*shopifyTextFilter).condition)
}

func shopifyTextSortField(name string) query.Field {
	if name == "PUBLISHED_AT" {
		return query.Document("publishedAt").AsTime()
	}
	return shopifyDocumentSortField(name)
}
