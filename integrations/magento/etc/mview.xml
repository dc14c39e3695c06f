<?xml version="1.0"?>
<config xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="urn:magento:framework:Mview/etc/mview.xsd">
    <!-- No table that a checkout writes is here. Model/Scan/Signals.php watches those without a trigger. -->
    <view id="udl_export" class="Udl\Export\Model\Scan\MviewAction" group="udl_export">
        <subscriptions>
            <table name="catalog_product_entity" entity_column="entity_id"/>
            <table name="catalog_product_entity_datetime" entity_column="entity_id"/>
            <table name="catalog_product_entity_decimal" entity_column="entity_id"/>
            <table name="catalog_product_entity_int" entity_column="entity_id"/>
            <table name="catalog_product_entity_text" entity_column="entity_id"/>
            <table name="catalog_product_entity_varchar" entity_column="entity_id"/>
            <table name="catalog_product_entity_tier_price" entity_column="entity_id"/>
            <table name="catalog_product_entity_media_gallery_value" entity_column="entity_id"/>
            <table name="catalog_product_website" entity_column="product_id"/>
            <table name="catalog_category_product" entity_column="product_id"/>
            <table name="catalog_product_link" entity_column="product_id"/>
            <table name="catalog_product_option" entity_column="product_id"/>
            <table name="catalog_product_super_attribute" entity_column="product_id"/>
            <table name="catalog_product_super_link" entity_column="parent_id"/>
            <table name="catalog_product_bundle_option" entity_column="parent_id"/>
            <table name="catalog_product_bundle_selection" entity_column="parent_product_id"/>
            <table name="downloadable_link" entity_column="product_id"/>
            <table name="downloadable_sample" entity_column="product_id"/>
        </subscriptions>
    </view>
</config>
