#include "probe.h"

#include <iconv.h>
#include <libintl.h>
#include <locale.h>

int main(void) {
    SHOW_TEXT(gettext("file"));
    SHOW_TEXT(dgettext("probe", "file"));
    SHOW_TEXT(dcgettext(NULL, "file", LC_MESSAGES));
    EACH_INT(count, 0, 1, 2) {
        SHOW_TEXT(ngettext("file", "files", count));
        SHOW_TEXT(dngettext("probe", "file", "files", count));
        SHOW_TEXT(dcngettext("probe", "file", "files", count, LC_MESSAGES));
    }
    EACH(text, domain, NULL, "", "probe") {
        SHOW_TEXT(textdomain(domain));
        EACH(text, setting, NULL, "/nowhere") {
            SHOW_TEXT(bindtextdomain(domain, setting));
            SHOW_TEXT(bind_textdomain_codeset(domain, setting));
        }
    }
    iconv_t none = iconv_open("no such set", "nor this");
    SHOW(iconv_open("no such set", "nor this"));
    SHOW(iconv(none, NULL, NULL, NULL, NULL));
    SHOW(iconv_close(none));
    end_probe();
}
