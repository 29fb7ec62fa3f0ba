/* Message catalogues and conversions between character sets, of which there are none. Libraries
 * come here on their way to print a warning. */
#include "model.h"

/* The "C" locale translates nothing. */
const char* gettext(const char* message) {
    return message;
}

const char* dgettext(const char* domain, const char* message) {
    (void)domain;
    return message;
}

const char* dcgettext(const char* domain, const char* message) {
    return dgettext(domain, message);
}

const char* ngettext(const char* singular, const char* plural, unsigned long count) {
    return count == 1 ? singular : plural;
}

const char* dngettext(const char* domain, const char* singular, const char* plural,
                      unsigned long count) {
    (void)domain;
    return ngettext(singular, plural, count);
}

const char* dcngettext(const char* domain, const char* singular, const char* plural,
                       unsigned long count) {
    return dngettext(domain, singular, plural, count);
}

#define FORGETFUL STAND_IN("Text domains and their settings are not remembered.")

FORGETFUL const char* textdomain(const char* domain) {
    return domain && *domain ? domain : "messages";
}

FORGETFUL const char* bind_textdomain_codeset(const char* domain, const char* codeset) {
    return domain && *domain ? codeset : NULL;
}

FORGETFUL const char* bindtextdomain(const char* domain, const char* folder) {
    return bind_textdomain_codeset(domain, folder ? folder : "/usr/share/locale");
}

STAND_IN("iconv knows no character set.") long iconv_open(void) {
    return fail_with(PLAIT_EINVAL);
}

long iconv(void) {
    return fail_with(PLAIT_EBADF);
}

int iconv_close(void) {
    return fail_with(PLAIT_EBADF);
}
