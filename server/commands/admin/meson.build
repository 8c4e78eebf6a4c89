sources = files('admin.c', 'admin_sanctions.c', 'reload.c')
