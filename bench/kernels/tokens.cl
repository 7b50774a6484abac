// Hashes the tokens of a line of text: divergent switches, nested loops and gotos, over a byte pointer.
static bool is_digit(uchar c) { return c >= '0' && c <= '9'; }
static bool is_letter(uchar c) { return c == '_' || (c >= 'a' && c <= 'z'); }

kernel void tokens(global const uchar *text, uint length, global uint *hashes) {
    global const uchar *p = text + get_global_id(0) * length, *end = p + length;
    uint hash = 0;
    while (p < end) {
        uint c = *p++, token = c;
        switch (c) {
        case ' ':
            continue;
        case '"':
            for (;; token += c) {
                if (p == end) goto done;
                if ((c = *p++) == '"') break;
                if (c == '\\' && p < end) p++;
            }
            break;
        case '/':
            if (p < end && *p == '/') goto done;
            // falls through
        case '+':
        case '-':
            if (p < end && *p == c) token += *p++ << 8;
            break;
        case '.':
            goto fraction;
        default:
            if (is_letter(c)) {
                while (p < end && (is_letter(*p) || is_digit(*p))) token = token * 33 + *p++;
            } else if (is_digit(c)) {
                while (p < end && is_digit(*p)) token = token * 10 + *p++ - '0';
                if (p == end || *p != '.') break;
                p++;
            fraction:
                while (p < end && is_digit(*p)) token ^= *p++;
            }
        }
        hash = (hash ^ token) * 16777619;
    }
done:
    hashes[get_global_id(0)] = hash;
}
