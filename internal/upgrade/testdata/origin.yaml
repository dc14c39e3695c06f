# The release wrote origin.sql.gz with this configuration. The test fills in the addresses.
read_token: origin-read-token
# A century, so that the purge never takes the dump's deletions and with them its cursors.
deletion_log_ttl: 876000h
sources:
  shop:
    type: shopify
    store_domain: simulated.myshopify.com
    api_url: ${SHOPIFY}
    client_id: simulated-client
    client_secret: simulated-secret
    publication: Online Store
  magento:
    type: magento
    base_url: ${MAGENTO}
    oauth:
      consumer_key: sim-consumer-key
      consumer_secret: sim+consumer/secret
      access_token: sim-access-token
      access_token_secret: "sim&token secret"
  pim:
    type: catalog
    store_views: [default, de]
  copy:
    type: catalog
    override: [description]
  cms:
    type: contentful
    space_id: simulated
    access_token: simulated-delivery-token
    api_url: ${CONTENTFUL}
    link: {productStory: {field: handle, to: handle}}
  reviews:
    type: push
    link: {Review: {field: handle, to: handle}, Question: {field: sku, to: sku}}
remote:
  websockets: true
  webhooks:
    trigger:
      - url: ${TARGET}
        batch: false
