<?xml version="1.0"?>
<config xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="urn:magento:framework:ObjectManager/etc/config.xsd">
    <preference for="Udl\Export\Api\ExportInterface" type="Udl\Export\Model\Export"/>
    <type name="Udl\Export\Model\Export\Offers">
        <arguments>
            <argument name="priceCaches" xsi:type="array">
                <item name="amounts" xsi:type="object">Magento\Bundle\Pricing\Adjustment\Calculator</item>
                <item name="selections" xsi:type="object">Magento\Bundle\Pricing\Adjustment\DefaultSelectionPriceListProvider</item>
                <item name="options" xsi:type="object">Magento\Bundle\Pricing\Price\BundleOptions</item>
            </argument>
        </arguments>
    </type>
    <type name="Udl\Export\Model\Notifier">
        <arguments>
            <argument name="http" xsi:type="object" shared="false">Magento\Framework\HTTP\Client\Curl</argument>
        </arguments>
    </type>
    <type name="Magento\Framework\Console\CommandListInterface">
        <arguments>
            <argument name="commands" xsi:type="array">
                <item name="udl_export_uninstall" xsi:type="object">Udl\Export\Console\UninstallCommand</item>
            </argument>
        </arguments>
    </type>
    <type name="Magento\Config\Model\Config\TypePool">
        <arguments>
            <argument name="sensitive" xsi:type="array">
                <item name="catalog/udl_export/webhook_secret" xsi:type="string">1</item>
            </argument>
            <argument name="environment" xsi:type="array">
                <item name="catalog/udl_export/webhook_url" xsi:type="string">1</item>
            </argument>
        </arguments>
    </type>
</config>
