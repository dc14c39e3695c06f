<?xml version="1.0"?>
<routes xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="urn:magento:module:Magento_Webapi:etc/webapi.xsd">
    <route url="/V1/udl/changes" method="GET">
        <service class="Udl\Export\Api\ExportInterface" method="changes"/>
        <resources><resource ref="Udl_Export::read"/></resources>
    </route>
    <route url="/V1/udl/offers" method="GET">
        <service class="Udl\Export\Api\ExportInterface" method="offers"/>
        <resources><resource ref="Udl_Export::read"/></resources>
    </route>

    <!-- Magento has these reads too, but only under permissions that can also write. -->
    <route url="/V1/udl/products" method="GET">
        <service class="Magento\Catalog\Api\ProductRepositoryInterface" method="getList"/>
        <resources><resource ref="Udl_Export::read"/></resources>
    </route>
    <route url="/V1/udl/products/attributes" method="GET">
        <service class="Magento\Catalog\Api\ProductAttributeRepositoryInterface" method="getList"/>
        <resources><resource ref="Udl_Export::read"/></resources>
    </route>
    <route url="/V1/udl/categories/list" method="GET">
        <service class="Magento\Catalog\Api\CategoryListInterface" method="getList"/>
        <resources><resource ref="Udl_Export::read"/></resources>
    </route>
    <route url="/V1/udl/categories/:categoryId/products" method="GET">
        <service class="Magento\Catalog\Api\CategoryLinkManagementInterface" method="getAssignedProducts"/>
        <resources><resource ref="Udl_Export::read"/></resources>
    </route>
    <route url="/V1/udl/store/storeViews" method="GET">
        <service class="Magento\Store\Api\StoreRepositoryInterface" method="getList"/>
        <resources><resource ref="Udl_Export::read"/></resources>
    </route>
    <route url="/V1/udl/store/storeGroups" method="GET">
        <service class="Magento\Store\Api\GroupRepositoryInterface" method="getList"/>
        <resources><resource ref="Udl_Export::read"/></resources>
    </route>
    <route url="/V1/udl/store/websites" method="GET">
        <service class="Magento\Store\Api\WebsiteRepositoryInterface" method="getList"/>
        <resources><resource ref="Udl_Export::read"/></resources>
    </route>
    <route url="/V1/udl/store/storeConfigs" method="GET">
        <service class="Magento\Store\Api\StoreConfigManagerInterface" method="getStoreConfigs"/>
        <resources><resource ref="Udl_Export::read"/></resources>
    </route>
    <route url="/V1/udl/directory/currency" method="GET">
        <service class="Magento\Directory\Api\CurrencyInformationAcquirerInterface" method="getCurrencyInfo"/>
        <resources><resource ref="Udl_Export::read"/></resources>
    </route>
</routes>
