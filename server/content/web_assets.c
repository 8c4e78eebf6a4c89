#include "server/content/web_assets.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>

#include "common/file.h"
#include "protocol/json_write.h"

#define JSON_TYPE "application/json"

enum { LARGEST_FILE = 1 << 20 };

static const char *type_of(const char *name)
{
    static const char *const types[][2] = {{".html", "text/html; charset=utf-8"},
                                           {".css", "text/css; charset=utf-8"},
                                           {".js", "text/javascript; charset=utf-8"},
                                           {".svg", "image/svg+xml"},
                                           {".png", "image/png"}};
    const char *ending = *name == '.' ? NULL : strrchr(name, '.');
    for (size_t i = 0; ending && i < COUNT_OF(types); i++)
        if (strcmp(ending, types[i][0]) == 0)
            return types[i][1];
    return NULL;
}

const WebAsset *web_assets_find(const WebAssets *assets, const char *path)
{
    const WebAsset *found = NULL;
    BUFFER_EACH (&assets->files, WebAsset, file)
        if (strcmp(file->path, strcmp(path, "/") == 0 ? "/index.html" : path) == 0)
            found = file;
    return found;
}

static Buffer *add_file(WebAssets *assets, char *path, const char *type)
{
    WebAsset *file = BUFFER_PUSH(&assets->files, WebAsset);
    *file = (WebAsset){path, type};
    return &file->bytes;
}

static void read_folder(WebAssets *assets, const char *data_folder, Report *report)
{
    char *folder = memory_format("%s/web", data_folder);
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        const char *name = entry->d_name, *type = type_of(name);
        char *path = memory_format("%s/%s", folder, name);
        if (type &&
            !file_read(path, LARGEST_FILE, add_file(assets, memory_format("/%s", name), type)))
            report_fault(report, path, 0, "%s", strerror(errno));
        free(path);
    }
    if (listing)
        closedir(listing);
    free(folder);
}

// The page fills in {{name}} and drops colours, and knows no other markup.
static bool is_simple(const char *text)
{
    for (const char *at = text; (at = strstr(at, "{{")); at += 2)
        if (at[2 + strspn(at + 2, "abcdefghijklmnopqrstuvwxyz_")] != '}')
            return false;
    return *text;
}

static void add_member(Buffer *object, const char *key, const char *text)
{
    buffer_append_char(object, object->length ? ',' : '{');
    json_write_string(object, key);
    buffer_append_char(object, ':');
    json_write_string(object, text);
}

static void write_words(Buffer *object, const Language *language, const Language *english)
{
    BUFFER_EACH (&language->table.rows, CatalogRow, row)
        if (is_simple(row->text))
            add_member(object, row->id, row->text);
    BUFFER_EACH (&english->table.rows, CatalogRow, row) {
        const CatalogRow *own = catalog_find(&language->table, row->id);
        if (is_simple(row->text) && !(own && is_simple(own->text)))
            add_member(object, row->id, row->text);
    }
    buffer_append_string(object, object->length ? "}" : "{}");
}

void web_assets_load(WebAssets *assets, const char *const *folders, const Languages *languages,
                     Report *report)
{
    for (; *folders; folders++)
        read_folder(assets, *folders, report);
    Buffer names = {0};
    BUFFER_EACH (&languages->all, Language *, language) {
        const char *code = (*language)->code;
        const CatalogRow *name =
            catalog_find(&(*language)->table, LANGUAGES_PAGE_PREFIX "language");
        add_member(&names, code, name && *name->text ? name->text : code);
        write_words(add_file(assets, memory_format("/words/%s.json", code), JSON_TYPE), *language,
                    languages_find(languages, "en"));
    }
    buffer_append_char(&names, '}');
    *add_file(assets, memory_string("/languages.json"), JSON_TYPE) = names;
}

void web_assets_fini(WebAssets *assets)
{
    BUFFER_EACH (&assets->files, WebAsset, file) {
        free(file->path);
        buffer_fini(&file->bytes);
    }
    buffer_fini(&assets->files);
}
