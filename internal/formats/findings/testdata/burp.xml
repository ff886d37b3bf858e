<?xml version="1.1"?>
<!DOCTYPE issues [
<!ELEMENT issues (issue*)>
<!ATTLIST issues burpVersion CDATA "">
]>
<issues burpVersion="2025.1">
  <issue>
    <serialNumber>1</serialNumber><type>1049088</type><name><![CDATA[SQL injection]]></name>
    <host ip="192.0.2.1">https://shop.test</host><path><![CDATA[/cart]]></path><location><![CDATA[/cart [id cookie]]]></location>
    <severity>High</severity><confidence>Firm</confidence>
    <issueBackground><![CDATA[<p>Input reaches a query.</p>]]></issueBackground>
    <vulnerabilityClassifications><![CDATA[<ul><li><a href="https://cwe.mitre.org/data/definitions/89.html">CWE-89: SQL</a></li><li>CWE-94: Code</li><li>CAPEC-66</li></ul>]]></vulnerabilityClassifications>
    <issueDetail><![CDATA[The <b>id</b> cookie takes &lt;quotes&gt;.<br><br>See the error.]]></issueDetail>
    <requestresponse><request base64="true"><![CDATA[R0VUIC9jYXJ0IEhUVFAvMS4x]]></request><response base64="false"><![CDATA[HTTP/1.1 500]]></response></requestresponse>
  </issue>
  <issue><name>Robots file</name><host>https://shop.test</host><path>/robots.txt</path><severity>Information</severity>
    <issueDetailItems><issueDetailItem>/admin</issueDetailItem><issueDetailItem>/old</issueDetailItem></issueDetailItems></issue>
</issues>
