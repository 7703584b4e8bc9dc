// What an action or a child playbook does, as far as its name tells.

const wordsOf = (name: string) =>
  name
    .slice(name.lastIndexOf("/") + 1)
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[^a-z]+/gi, " ")
    .toLowerCase();

const SEARCHES = /\b(query|search)\b|^(list|hunt|find)\b/;
const CONTAINS =
  /\b(block(ing)?|(black|block|deny)list(ing)?|deny|ban|quarantine|isolat(e|ion)|contain(ment)?|disable|suspend|lock(ing)?|revoke|terminat(e|ion)|kill|evict(ion)?|purge|wipe|delete (e?mail|message|file|user)|reset password)\b/;
const UNDOES_OR_LOOKS =
  /^(get|list|check|is|lookup|remove|un\w+)\b|\b(un|release|lift|restore|send|notify|report|ticket)\b/;

/** Finding nothing is a success for it. Other look-ups mostly fail then. */
export const searches = (action: string) => SEARCHES.test(wordsOf(action));

export const namesContainment = (name: string) => CONTAINS.test(wordsOf(name)) && !UNDOES_OR_LOOKS.test(wordsOf(name));
