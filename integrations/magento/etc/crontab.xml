<?xml version="1.0"?>
<config xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="urn:magento:module:Magento_Cron:etc/crontab.xsd">
    <group id="udl_export">
        <job name="udl_export_scan" instance="Udl\Export\Model\Scan" method="execute">
            <schedule>* * * * *</schedule>
        </job>
    </group>
</config>
