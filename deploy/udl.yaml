# The container's configuration: one Shopify shop, set up by environment variables.
# For other sources or outbound webhooks, edit this file; docs/configuration.md has every key.

database_url: ${DATABASE_URL}
public_url: ${UDL_PUBLIC_URL:-}
admin_token: ${UDL_ADMIN_TOKEN:-}
read_token: ${UDL_READ_TOKEN:-}
public: ${UDL_PUBLIC:-false}
listen: 0.0.0.0:${PORT:-4000}
log: {format: json}

sources:
  shop:
    type: shopify
    store_domain: ${SHOPIFY_STORE_DOMAIN}
    client_id: ${SHOPIFY_CLIENT_ID:-}
    client_secret: ${SHOPIFY_CLIENT_SECRET:-}
    admin_access_token: ${SHOPIFY_ADMIN_ACCESS_TOKEN:-}
    storefront_access_token: ${SHOPIFY_STOREFRONT_ACCESS_TOKEN:-}
    webhook_secret: ${SHOPIFY_WEBHOOK_SECRET:-}
    publication: ${SHOPIFY_PUBLICATION:-}
    api_url: ${SHOPIFY_API_URL:-}

remote:
  websockets: ${UDL_WEBSOCKETS:-false}
