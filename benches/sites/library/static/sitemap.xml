<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  <url><loc>https://millstreettools.org/</loc></url>
  <url><loc>https://millstreettools.org/rules.html</loc></url>
</urlset>
