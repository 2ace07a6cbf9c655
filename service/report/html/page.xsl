<?xml version="1.0" encoding="UTF-8"?>
<!-- The tree of html.cc as a page. Text from the input goes only into text nodes: older releases of
     libxml2 do not escape all of an HTML attribute. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:output method="html" encoding="UTF-8" indent="no" doctype-system="about:legacy-compat"/>

  <!-- How many subjects of a table are laid out at first. -->
  <xsl:variable name="batch" select="100"/>

  <xsl:template match="/page">
    <html lang="en">
      <head>
        <meta http-equiv="Content-Security-Policy"
              content="default-src 'none'; style-src {style/@hash}; script-src {script/@hash}; base-uri 'none'; form-action 'none'"/>
        <meta name="viewport" content="width=device-width, initial-scale=1"/>
        <title>kverdict: <xsl:value-of select="@title"/></title>
        <style><xsl:value-of select="style"/></style>
      </head>
      <body data-batch="{$batch}">
        <header>
          <h1><xsl:value-of select="@title"/></h1>
          <dl><xsl:apply-templates select="fact[@label != 'Read']"/></dl>
        </header>
        <div id="tools" role="search">
          <input id="filter" type="search" aria-label="Filter" aria-keyshortcuts="/"
                 placeholder="Filter by name, rule or any text ( / )" autocomplete="off"/>
          <label><input id="problems" type="checkbox"/> Only problems</label>
          <button id="theme" type="button">Dark theme</button>
          <output id="matches" for="filter problems"/>
        </div>
        <xsl:if test="body/table[2]">
          <nav aria-label="Tables">
            <xsl:for-each select="body/table">
              <a href="#table-{position()}" class="{@severity}"><xsl:value-of select="@title"/></a>
            </xsl:for-each>
          </nav>
        </xsl:if>
        <main><xsl:apply-templates select="body/*"/></main>
        <footer><dl><xsl:apply-templates select="fact[@label = 'Read']"/></dl></footer>
        <script><xsl:value-of select="script"/></script>
      </body>
    </html>
  </xsl:template>

  <xsl:template match="fact">
    <div><dt><xsl:value-of select="@label"/></dt><dd><xsl:value-of select="."/></dd></div>
  </xsl:template>

  <xsl:template match="stories">
    <section>
      <h2><xsl:value-of select="@title"/></h2>
      <xsl:for-each select="story">
        <article class="item card {@severity}">
          <ol class="chain"><xsl:apply-templates select="link"/></ol>
          <xsl:for-each select="action">
            <div class="action">
              <p><xsl:call-template name="sentence"/></p>
              <xsl:apply-templates select="commands"/>
            </div>
          </xsl:for-each>
        </article>
      </xsl:for-each>
      <xsl:if test="@untold">
        <p class="faint">The tables have <xsl:value-of select="@untold"/>.</p>
      </xsl:if>
    </section>
  </xsl:template>

  <xsl:template match="link">
    <li>
      <xsl:if test="@lead"><h3><xsl:value-of select="@lead"/></h3></xsl:if>
      <xsl:if test="@text"><p><xsl:call-template name="sentence"/></p></xsl:if>
      <xsl:if test="detail">
        <ul>
          <xsl:for-each select="detail"><li><xsl:call-template name="sentence"/></li></xsl:for-each>
        </ul>
      </xsl:if>
    </li>
  </xsl:template>

  <xsl:template name="sentence">
    <xsl:if test="@label"><b><xsl:value-of select="@label"/>: </b></xsl:if>
    <xsl:value-of select="@text"/>
    <xsl:if test="@rule">
      <xsl:text> </xsl:text><code class="rule"><xsl:value-of select="@rule"/></code>
    </xsl:if>
  </xsl:template>

  <xsl:template match="note">
    <div class="remark">
      <p>
        <xsl:if test="@severity = 'error' or @severity = 'warning'">
          <span class="badge {@severity}"><xsl:value-of select="@severity"/></span>
          <xsl:text> </xsl:text>
        </xsl:if>
        <xsl:call-template name="sentence"/>
      </p>
      <xsl:if test="@remedy"><p class="remedy"><b>Remedy: </b><xsl:value-of select="@remedy"/></p></xsl:if>
      <xsl:apply-templates select="commands"/>
    </div>
  </xsl:template>

  <xsl:template match="commands">
    <pre>
      <xsl:for-each select="line">
        <xsl:if test="position() > 1"><xsl:text>&#10;</xsl:text></xsl:if>
        <code><xsl:value-of select="."/></code>
      </xsl:for-each>
    </pre>
  </xsl:template>

  <!-- These qualify all the rest, so the filter leaves them alone. -->
  <xsl:template match="notes">
    <section>
      <h2><xsl:value-of select="@title"/></h2>
      <div class="card"><xsl:apply-templates select="note"/></div>
    </section>
  </xsl:template>

  <xsl:template match="table">
    <xsl:variable name="headings" select="head/heading"/>
    <section id="table-{count(preceding-sibling::table) + 1}">
      <h2>
        <xsl:value-of select="@title"/><xsl:text> </xsl:text>
        <span class="faint"><xsl:value-of select="@tally"/></span>
      </h2>
      <table>
        <thead>
          <tr>
            <xsl:for-each select="$headings"><th scope="col"><xsl:value-of select="."/></th></xsl:for-each>
          </tr>
        </thead>
        <xsl:apply-templates select="subject">
          <xsl:with-param name="headings" select="$headings"/>
        </xsl:apply-templates>
      </table>
      <button type="button" class="more" hidden="hidden"/>
    </section>
  </xsl:template>

  <xsl:template match="subject">
    <xsl:param name="headings"/>
    <tbody>
      <xsl:attribute name="class">
        <xsl:value-of select="concat('item ', @severity)"/>
        <xsl:if test="position() > $batch"> folded</xsl:if>
      </xsl:attribute>
      <xsl:for-each select="line">
        <tr>
          <xsl:if test="position() = 1">
            <th scope="rowgroup" rowspan="{last()}"><xsl:value-of select="../@name"/></th>
          </xsl:if>
          <xsl:for-each select="cell">
            <xsl:variable name="column" select="position() + 1"/>
            <td data-label="{$headings[$column]}">
              <xsl:if test="@tone"><xsl:attribute name="class"><xsl:value-of select="@tone"/></xsl:attribute></xsl:if>
              <xsl:value-of select="normalize-space()"/>
            </td>
          </xsl:for-each>
        </tr>
      </xsl:for-each>
      <xsl:if test="@source or *[not(self::line)]">
        <tr>
          <td class="details" colspan="{count($headings)}">
            <xsl:apply-templates select="gate"/>
            <xsl:apply-templates select="lifecycle"/>
            <xsl:if test="bars"><div class="sizes"><xsl:apply-templates select="bars"/></div></xsl:if>
            <xsl:apply-templates select="note"/>
            <xsl:if test="@source"><p class="source">Source: <xsl:value-of select="@source"/></p></xsl:if>
          </td>
        </tr>
      </xsl:if>
    </tbody>
  </xsl:template>

  <xsl:template match="gate">
    <figure class="gate">
      <svg aria-hidden="true">
        <xsl:for-each select="part">
          <rect class="{@class}" x="{@x}" y="5" width="{@width}" height="16"/>
        </xsl:for-each>
        <xsl:for-each select="gap"><line class="gap" x1="{.}" x2="{.}" y1="5" y2="21"/></xsl:for-each>
        <line class="limit" x1="{@at}" x2="{@at}" y1="0" y2="26"/>
      </svg>
      <figcaption>
        <xsl:for-each select="part"><span class="{@class}"><xsl:value-of select="."/></span></xsl:for-each>
        <span class="limit">limit: <xsl:value-of select="@limit"/> not healthy</span>
      </figcaption>
    </figure>
  </xsl:template>

  <!-- The other steps are drawn by page.css, so that a filter finds only the present one. -->
  <xsl:template match="lifecycle">
    <ol class="lifecycle" aria-label="Lifecycle">
      <xsl:for-each select="step">
        <li>
          <xsl:if test="@aside"><xsl:attribute name="class">aside</xsl:attribute></xsl:if>
          <xsl:choose>
            <xsl:when test="@current"><span aria-current="step"><xsl:value-of select="."/></span></xsl:when>
            <xsl:otherwise><span data-step="{.}"/></xsl:otherwise>
          </xsl:choose>
        </li>
      </xsl:for-each>
    </ol>
  </xsl:template>

  <xsl:template match="bars">
    <figure class="bars">
      <figcaption><xsl:value-of select="@title"/></figcaption>
      <xsl:for-each select="bar">
        <span class="faint"><xsl:value-of select="@class"/></span>
        <svg aria-hidden="true"><rect class="{@class}" width="{@width}" height="10" rx="2"/></svg>
        <span><xsl:value-of select="."/></span>
      </xsl:for-each>
    </figure>
  </xsl:template>
</xsl:stylesheet>
