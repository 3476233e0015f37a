{% macro run(text, properties="") -%}
<w:r>{% if properties %}<w:rPr>{{ properties|safe }}</w:rPr>{% endif %}<w:t xml:space="preserve">{{ text }}</w:t></w:r>
{%- endmacro %}

{% macro paragraph(text, style="Normal", properties="", look="") -%}
<w:p><w:pPr><w:pStyle w:val="{{ style }}"/>{{ properties|safe }}</w:pPr>{{ run(text, look) }}</w:p>
{%- endmacro %}

{% macro show(blocks, level) %}
{% for block in blocks %}
{% set kind = block|kind %}
{% if kind == "str" %}
{{ paragraph(block) }}
{% elif kind in ("Note", "Code") %}
{{ paragraph(block.text, look="<w:b/>") if kind == "Note" and block.warning else paragraph(block.text, "Note") }}
{% elif kind == "Facts" %}
<w:p>{% for name, value in block.values.items() %}{{ run(value, "<w:b/>") }}{{ run(" " ~ name ~ ("" if loop.last else " · ")) }}{% endfor %}</w:p>
{% elif kind == "Quote" %}
{{ paragraph(block.text, "Quote", '<w:keepNext/><w:spacing w:before="80" w:after="20"/>') }}{{ paragraph(block.caption, "Note") }}
{% elif kind == "Table" %}
{% for columns in parts_of(block) %}{{ table(columns) }}{% endfor %}
{% elif kind == "Plot" %}
{% set chart = block.make() %}
{{ figure(chart) if chart }}
{% elif kind != "Sheet" %}
{{ paragraph(block.title, "Heading" ~ (1 if kind == "Section" else level)) if block.title }}
{{ paragraph(block.lead, properties="<w:keepNext/>") if kind == "Section" and block.lead }}
{{ show(block.blocks, level + 1 if block.title and kind != "Section" else level) }}
{% endif %}
{% endfor %}
{% endmacro %}

{% macro table(columns) %}
<w:tbl>
<w:tblPr><w:tblW w:w="{{ width }}" w:type="dxa"/>
<w:tblBorders>{% for side in ("top", "bottom", "insideH") %}<w:{{ side }} w:val="single" w:sz="4" w:space="0" w:color="{{ colours.rule }}"/>{% endfor %}</w:tblBorders>
<w:tblLayout w:type="fixed"/>
<w:tblCellMar>{% for side in ("top", "left", "bottom", "right") %}<w:{{ side }} w:w="{{ 40 if side in ("top", "bottom") else 70 }}" w:type="dxa"/>{% endfor %}</w:tblCellMar></w:tblPr>
<w:tblGrid>{% for column in columns %}<w:gridCol w:w="{{ column.width }}"/>{% endfor %}</w:tblGrid>
<w:tr><w:trPr><w:cantSplit/><w:tblHeader/></w:trPr>
{% for column in columns %}
<w:tc><w:tcPr><w:tcW w:w="{{ column.width }}" w:type="dxa"/><w:shd w:val="clear" w:color="auto" w:fill="{{ colours.wash }}"/></w:tcPr>{{ paragraph(column.title, "Cell", "<w:keepNext/>" ~ ('<w:jc w:val="right"/>' if column.right else ""), "<w:b/>") }}</w:tc>
{% endfor %}
</w:tr>
{% for row in range(columns[0].cells|length) %}
<w:tr><w:trPr><w:cantSplit/></w:trPr>{% for column in columns %}<w:tc><w:p><w:pPr><w:pStyle w:val="Cell"/>{% if column.right %}<w:jc w:val="right"/>{% endif %}</w:pPr><w:r>{% for line in column.cells[row].split("\n") %}{{ "<w:br/>"|safe if not loop.first }}<w:t>{{ line }}</w:t>{% endfor %}</w:r></w:p></w:tc>{% endfor %}</w:tr>
{% endfor %}
</w:tbl>
{{ paragraph("", "Cell") }}
{% endmacro %}

{% macro figure(chart) %}
{{ paragraph(chart.title, "Caption", '<w:keepNext/><w:spacing w:before="160" w:after="60"/>') }}
{% if chart.legend %}
<w:p><w:pPr><w:pStyle w:val="Note"/><w:keepNext/></w:pPr>
{% for mark in chart.legend %}{{ run(mark|glyph ~ " ", '<w:color w:val="' ~ colours[mark.colour] ~ '"/>') }}{{ run(mark.name) }}{{ run("    ") }}{% endfor %}
</w:p>
{% endif %}
{% if chart.columns > 1 and chart.panels|length > 1 %}
<w:tbl><w:tblPr><w:tblW w:w="{{ width }}" w:type="dxa"/><w:tblLayout w:type="fixed"/></w:tblPr>
<w:tblGrid><w:gridCol w:w="{{ width // 2 }}"/><w:gridCol w:w="{{ width // 2 }}"/></w:tblGrid>
{% for pair in chart.panels|batch(2, False) %}
<w:tr><w:trPr><w:cantSplit/></w:trPr>{% for one in pair %}<w:tc>{{ panel(one, width / 30 - 16, chart.title) if one else paragraph("") }}</w:tc>{% endfor %}</w:tr>
{% endfor %}
</w:tbl>
{% else %}
{% for one in chart.panels %}{{ panel(one, width / 15, chart.title) }}{% endfor %}
{% endif %}
{{ paragraph(chart.caption, "Note") }}
{% endmacro %}

{# A pixel is 9,525 English Metric Units. #}
{% macro frame(left, top, across, down, group=False) -%}
{% set size = 'cx="%d" cy="%d"'|safe % (across * 9525, down * 9525) %}
<a:xfrm><a:off x="{{ (left * 9525)|int }}" y="{{ (top * 9525)|int }}"/><a:ext {{ size }}/>{% if group %}<a:chOff x="0" y="0"/><a:chExt {{ size }}/>{% endif %}</a:xfrm>
{%- endmacro %}

{% macro paint(role, opacity) -%}
{% if role %}<a:solidFill><a:srgbClr val="{{ colours[role] }}"><a:alpha val="{{ (opacity * 100000)|int }}"/></a:srgbClr></a:solidFill>{% else %}<a:noFill/>{% endif %}
{%- endmacro %}

{% macro panel(it, across, description) %}
{% set drawn = drawing.drawing(it, across) %}
{{ paragraph(it.title, "Cell", "<w:keepNext/>", "<w:b/>") if it.title }}
<w:p><w:r><w:drawing><wp:inline distT="0" distB="0" distL="0" distR="0">
<wp:extent cx="{{ (drawn.width * 9525)|int }}" cy="{{ (drawn.height * 9525)|int }}"/>
<wp:docPr id="{{ ids.__next__() }}" name="Figure" descr="{{ it.title or description }}"/>
<a:graphic><a:graphicData uri="http://schemas.microsoft.com/office/word/2010/wordprocessingGroup"><wpg:wgp><wpg:cNvGrpSpPr/>
<wpg:grpSpPr>{{ frame(0, 0, drawn.width, drawn.height, True) }}</wpg:grpSpPr>
{{ box(0, 0, drawn.width, drawn.height) }}
{% for shape in drawn.shapes %}
{% if shape|kind == "Text" %}
{% call box(shape.left, shape.top, shape.width, shape.height) %}
{{ paragraph(shape.text, "Cell", '<w:spacing w:line="216" w:lineRule="auto"/><w:jc w:val="' ~ shape.align ~ '"/>', '<w:rFonts w:ascii="Calibri" w:hAnsi="Calibri"/>' ~ ("<w:b/>" if shape.bold else "") ~ '<w:color w:val="%s"/><w:sz w:val="%d"/>' % (colours[shape.colour], shape.size * 1.5)) }}
{% endcall %}
{% elif shape.runs %}
{{ outline(shape, drawn) }}
{% endif %}
{% endfor %}
</wpg:wgp></a:graphicData></a:graphic></wp:inline></w:drawing></w:r></w:p>
{% endmacro %}

{% macro box(left, top, across, down) %}
<wps:wsp><wps:cNvPr id="{{ ids.__next__() }}" name="Text"/><wps:cNvSpPr{{ ' txBox="1"'|safe if caller is defined }}/>
<wps:spPr>{{ frame(left, top, across, down) }}<a:prstGeom prst="rect"><a:avLst/></a:prstGeom><a:noFill/><a:ln><a:noFill/></a:ln></wps:spPr>
{% if caller is defined %}<wps:txbx><w:txbxContent>{{ caller() }}</w:txbxContent></wps:txbx>{% endif %}
<wps:bodyPr wrap="square" lIns="0" tIns="0" rIns="0" bIns="0" anchor="ctr"><a:noAutofit/></wps:bodyPr></wps:wsp>
{% endmacro %}

{% macro outline(shape, drawn) %}
<wps:wsp><wps:cNvPr id="{{ ids.__next__() }}" name="Marks"/><wps:cNvSpPr/><wps:spPr>{{ frame(0, 0, drawn.width, drawn.height) }}
<a:custGeom><a:avLst/><a:gdLst/><a:ahLst/><a:cxnLst/><a:rect l="0" t="0" r="r" b="b"/><a:pathLst>
{% for points in shape.runs %}
<a:path w="{{ (drawn.width * 10)|int }}" h="{{ (drawn.height * 10)|int }}"{{ ' fill="none"'|safe if not shape.fill }}>
{%- for x, y in points %}{% set step = "moveTo" if loop.first else "lnTo" %}<a:{{ step }}><a:pt x="{{ (x * 10)|int }}" y="{{ (y * 10)|int }}"/></a:{{ step }}>{% endfor %}
{{- "<a:close/>"|safe if shape.fill }}</a:path>
{% endfor %}
</a:pathLst></a:custGeom>{{ paint(shape.fill, shape.opacity) }}
<a:ln w="{{ (shape.width * 9525)|int }}" cap="rnd">{{ paint(shape.stroke, shape.opacity) }}{{ '<a:prstDash val="dash"/>'|safe if shape.dashed }}<a:round/></a:ln>
</wps:spPr><wps:bodyPr/></wps:wsp>
{% endmacro %}

<w:body xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"
  xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing"
  xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"
  xmlns:wpg="http://schemas.microsoft.com/office/word/2010/wordprocessingGroup"
  xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape">
{{ paragraph(page.title or page.kind, "Title") }}
{{ paragraph(page.headline, "Subtitle") }}
{{ show(blocks, 2) }}
</w:body>
