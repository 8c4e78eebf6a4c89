sources = files('match.c', 'match_id.c', 'match_view.c', 'record.c', 'summary.c')
