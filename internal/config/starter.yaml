# UDL's configuration; docs/configuration.md has every key.
# ${NAME} reads the environment, or the .env beside this file. Commented values are the defaults.

# listen: 127.0.0.1:4000
# database_url:                      # empty: DATABASE_URL, else a private Postgres under data_dir
# data_dir: .udl
# public_url:                        # where upstreams reach this server; lets UDL subscribe to Shopify's webhooks

admin_token: ${UDL_ADMIN_TOKEN}      # import, resync, the console and metrics
read_token: ${UDL_READ_TOKEN}        # /graphql, /_sync and /ws; remove it to read without a token on this machine
# public: false                      # true lets anyone read, on any address, once read_token is removed
# cors_origins: []                   # sites whose pages may query from the browser

# Each key under sources is a name of your choice. Uncomment the ones you need.
sources:
  # shop:
  #   type: shopify
  #   store_domain: ${SHOPIFY_STORE_DOMAIN}
  #   client_id: ${SHOPIFY_CLIENT_ID}            # or admin_access_token, or storefront_access_token
  #   client_secret: ${SHOPIFY_CLIENT_SECRET}
  #   publication:                               # the sales channel to mirror; udl check lists them

  # magento:
  #   type: magento
  #   base_url: https://shop.example.com
  #   bearer_token: ${MAGENTO_TOKEN}             # or oauth, with an integration's four keys

  # pim:
  #   type: catalog                              # anything that pushes to /import/pim/products
  #   token: ${PIM_TOKEN}

  # cms:
  #   type: contentful
  #   space_id: ${CONTENTFUL_SPACE_ID}
  #   access_token: ${CONTENTFUL_ACCESS_TOKEN}
  #   link: {productStory: {field: sku, to: sku}}

  # reviews:
  #   type: push                                 # any JSON, sent to /_webhooks/reviews/sync
  #   link: {Review: {field: handle, to: handle}}

# remote:
#   websockets: false                # serve /ws and GraphQL subscriptions
#   webhooks:
#     trigger:                       # called once after each burst of changes
#       - url: https://ci.example.com/hook
