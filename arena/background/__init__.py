"""The processes that do the site's computing, so that the server's threads only draw pages."""
