sources = files('content.c', 'csv_table.c', 'languages.c', 'web_assets.c')
