<?xml version="1.0"?>
<schema xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="urn:magento:framework:Setup/Declaration/Schema/etc/schema.xsd">
    <table name="udl_export_entry" resource="default" engine="innodb" comment="What UDL was last told of each product and part of the shop">
        <column xsi:type="varchar" name="kind" length="16" nullable="false" comment="product, stores, categories or attributes"/>
        <column xsi:type="int" name="entity_id" unsigned="true" nullable="false" comment="Zero for a part of the shop"/>
        <column xsi:type="varchar" name="content" length="32" nullable="false" default="" comment="Digest of the exported content"/>
        <column xsi:type="varchar" name="offer" length="32" nullable="false" default="" comment="Digest of the exported prices and stock"/>
        <column xsi:type="varchar" name="content_signal" length="32" nullable="false" default="" comment="Changes when the content may have"/>
        <column xsi:type="varchar" name="offer_signal" length="32" nullable="false" default="" comment="Changes when the offer may have"/>
        <column xsi:type="smallint" name="due" unsigned="true" nullable="false" default="0" comment="What is to be exported again"/>
        <column xsi:type="bigint" name="number" unsigned="true" nullable="false" default="0" comment="Of its last change"/>
        <constraint xsi:type="primary" referenceId="PRIMARY">
            <column name="kind"/>
            <column name="entity_id"/>
        </constraint>
        <index referenceId="UDL_EXPORT_ENTRY_NUMBER" indexType="btree">
            <column name="number"/>
        </index>
        <index referenceId="UDL_EXPORT_ENTRY_DUE" indexType="btree">
            <column name="due"/>
        </index>
    </table>
</schema>
