<!-- A licence comment -->
<?xml version="1.0"?>
<OWASPZAPReport version="2.16.0">
<site name="https://shop.test"><alerts>
<alertitem>
  <pluginid>40018</pluginid><name>SQL Injection</name><riskcode>3</riskcode><confidence>1</confidence>
  <desc>&lt;p&gt;The query can be changed.&lt;/p&gt;</desc>
  <instances>
    <instance><uri>https://shop.test/a?x=1&amp;y=2</uri><method>GET</method><param>x</param><responsebody>&#0;PNG</responsebody></instance>
    <instance><uri>https://shop.test/b</uri><method>POST</method></instance>
  </instances>
  <cweid>89</cweid>
  <tags><tag><tag>OWASP_2021_A03</tag><link>https://owasp.test/</link></tag></tags>
</alertitem>
</alerts></site>
<site name="http://old.test"><alerts>
<alertitem><alert>Directory Browsing</alert><riskdesc>Medium (Warning)</riskdesc><uri>http://old.test/a/</uri><param/><uri>http://old.test/b/</uri><cweid>548</cweid></alertitem>
</alerts></site>
</OWASPZAPReport>
