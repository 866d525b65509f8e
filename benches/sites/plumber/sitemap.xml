<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  <url><loc>https://harbourplumbing.co.uk/</loc></url>
  <url><loc>https://harbourplumbing.co.uk/services.html</loc></url>
  <url><loc>https://harbourplumbing.co.uk/faq.html</loc></url>
  <url><loc>https://harbourplumbing.co.uk/contact.html</loc></url>
</urlset>
