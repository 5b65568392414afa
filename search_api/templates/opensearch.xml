<?xml version="1.0" encoding="utf-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>Scenthound</ShortName>
  <Description>Search by category at {{ origin }}{{ link("/") }}</Description>
  <InputEncoding>UTF-8</InputEncoding>
  <Image type="image/svg+xml" width="64" height="64">{{ origin }}{{ link("/static/logo.svg") }}</Image>
  <Url type="text/html" template="{{ origin }}{{ link('/') }}?q={searchTerms}"/>
  <Url type="application/atom+xml" template="{{ origin }}{{ link('/feed.atom') }}?q={searchTerms}"/>
  <Url type="application/opensearchdescription+xml" rel="self" template="{{ origin }}{{ link('/opensearch.xml') }}"/>
</OpenSearchDescription>
