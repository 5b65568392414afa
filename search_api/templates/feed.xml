<?xml version="1.0" encoding="utf-8"?>
{% set own = origin ~ link("/feed.atom", q=q, category=categories) %}
<feed xmlns="http://www.w3.org/2005/Atom">
  <title>New pages{% if q %} for {{ q }}{% endif %}{% if categories %} in {{ categories|join(" or ") }}{% endif %}</title>
  <id>{{ own }}</id>
  <link rel="self" href="{{ own }}"/>
  <link rel="alternate" type="text/html" href="{{ origin }}{{ link('/', q=q, category=categories, order='added') }}"/>
  <updated>{{ updated|timestamp }}</updated>
  <author><name>Scenthound</name></author>
  {% for hit in hits %}
  {% set address = hit.url if hit.url is web else origin ~ link("/pages/%d" % hit.id) %}
  <entry>
    <title>{{ hit.title or hit.url }}</title>
    <id>{{ address }}</id>
    <link href="{{ address }}"/>
    <updated>{{ hit.added_at|timestamp }}</updated>
    <summary>{{ hit.snippet }}</summary>
    {% for label in hit.categories %}
    <category term="{{ label.name }}"/>
    {% endfor %}
  </entry>
  {% endfor %}
</feed>
