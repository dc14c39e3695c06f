-- Each function returns the id of a job, which differs from run to run.
SELECT udl_resync('shop') > 0 AS delta,
       udl_resync('shop', 'full') > 0 AS "full",
       udl_refresh('shop', 'gid://shopify/Product/1') > 0 AS entity,
       udl_refresh('magento', 'deletions') > 0 AS deletions;
