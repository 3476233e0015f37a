"""Words that say nothing of a statement's subject.

A language that is not here still gets themes: its common and short words weigh little anyway.
"""

from collections import Counter

_LISTS = {
    "en": """
        a about above across after again against all allow allowed almost along already also
        although always am among an and another any anyone anything are aren around as at away bad
        be because become been before being believe best better between both but by can cannot come
        could couldn did didn do does doesn doing don done down due during each either else enough
        especially etc even ever every everyone everything far feel few find for from get gets
        getting give given go goes going good got great had has have having he help her here him his
        how however i if important in including instead into is isn it its just keep know least less
        let like likely ll long look lot lots made make makes making many may maybe me might more
        most much must my need needed needs never new no nor not nothing now of off often on once
        one ones only or other others our out over own part per please put rather re really same see
        seem seems shall she should shouldn since so some someone something still such sure take
        than that the their them themselves then there these they thing things think this those
        though through throughout to too toward towards under until up upon us use used using ve
        very want wants was wasn way ways we well were what when where whether which while who whom
        whose why will with within without won would wouldn yes yet you your
    """,
    "de": """
        ab aber alle allem allen aller alles als also am an andere anderen auch auf aus bei beim
        bereits besser bin bis braucht brauchen bzw da dabei dadurch dafür daher damit dann darf das
        dass dazu dem den denn der deren des die dies diese diesem diesen dieser dieses doch dort
        durch dürfen ein eine einem einen einer eines er es etc etwas für ganz geben gegen geht gibt
        gut haben hat hier ich ihr ihre ihren im immer in ins ist ja jede jedem jeden jeder jedes
        jetzt kann kein keine keinen können könnte könnten machen man mehr mich mir mit muss müssen
        müsste nach nein neue neuen nicht nichts noch nur ob oder ohne schon sehr sein seine selbst
        sich sie sind so soll sollen sollte sollten sondern sowie statt um und uns unser unsere
        unter usw viel viele vom von vor war was weil weniger wenn wer werden wichtig wie wieder wir
        wird wo wäre würde würden zb zu zum zur zwischen über
    """,
    "fr": """
        afin ainsi alors au aucun aussi autre autres aux avec avoir beaucoup bien ce cela ces cet
        cette ceux chaque comme contre dans de des devraient devrait doit doivent donc dont du elle
        elles en encore entre est et faire fait faudrait faut il ils je la le les leur leurs lui
        mais mieux moins même ne non nos notre nous on ont ou où par pas pense peu peut plus pour
        pourrait qu quand que qui sa sans se serait ses si soit son sont sous sur tous tout toute
        toutes trop très un une vers vous ça été être
    """,
    "es": """
        al algo algunos aunque bien cada como con contra creo cuando de debe deben debería deberían
        del desde donde el ella ellos en entre es esa ese eso esta estar estas este esto estos está
        están ha haber hace hacer han hasta hay la las le les lo los me mejor menos mi mucho muy más
        necesita necesitamos ni no nos nuestra nuestro o otras otros para pero por porque puede
        pueden que qué se sea ser si sin sobre son su sus también tener tiene tienen todas todo
        todos un una unos ya
    """,
    "pt": """
        acho ainda ao aos as até bem cada com como da das de deve devem deveria deveriam do dos ela
        ele eles em entre essa esse esta este está estão eu fazer foi há isso já mais mas melhor
        menos muito na nas nem no nos nossa nosso não os ou para pela pelo pode por porque precisa
        quando que se sem ser seu seus sobre sua são também tem ter todas todo todos um uma
    """,
    "it": """
        ad agli ai al alla alle altri anche avere bisogna che chi ci come con cui da dai dal dalla
        degli dei del della delle deve devono di dovrebbe dovrebbero ed essere fare gli ha hanno il
        in io la le lo loro ma meno molto ne nei nel nella nelle non ogni per perché più può quando
        quello questa questo se senza si sia solo sono su sul sulla tra tutti tutto un una
    """,
    "nl": """
        aan al alle alleen als ben beter bij daar dan dat de deze die dit doen door dus een en er
        gaan geen goed hebben heeft het hier hoe hun ik in is je kan komen kunnen maar maken meer
        met minder moet moeten naar niet nog nu of om onder ons onze ook op over te tegen tot uit
        van veel vind voor waar wat we wel wij worden wordt zal ze zich zijn zo zoals zonder zou
    """,
    # A pair of characters that holds one of these, or part of one, is no term.
    "zh": """
        一 一個 一个 一些 一定 一樣 一样 不 不是 不會 不会 不能 不應 不应 也 了 什麼 什么
        他 他們 他们 以及 但 但是 你 個 个 們 们 其他 只 可以 可能 只要 同時 同时 和 因此
        因為 因为 在 如果 就 已經 已经 很 必須 必须 應 应 應該 应该 我 我們 我们 或 或是
        所以 所有 把 是 是否 更 會 会 有 比較 比较 沒有 没有 為 为 的 目前 而 而且 能
        自己 與 与 被 要 覺得 觉得 認為 认为 讓 让 這 这 這樣 这样 還 还 那 都 需要 對
        对 對於 对于 及 並 并 等 之
    """,
}
_NEGATIONS = """no not never nor none cannot don doesn didn isn aren shouldn won wouldn dont nicht
    kein keine keinen nie pas non aucun jamais nunca ni não nem niet geen nooit не нет"""

NEGATIONS = frozenset(_NEGATIONS.split())
UNSPACED_NEGATIONS = ("不", "沒", "没", "無", "无", "非", "ない", "ません", "ไม่")

_WORDS = {language: frozenset(words.split()) for language, words in _LISTS.items()}
CHINESE = _WORDS.pop("zh")
_SPOKEN = 0.02  # of all words, for a language's own function words to count


def function_words(counts: Counter[str]) -> frozenset[str]:
    """Those of the languages that the words are in, since German "war" is no English filler."""
    found, left = set[str](), counts.copy()
    while True:
        tokens = {name: sum(left[word] for word in words) for name, words in _WORDS.items()}
        likeliest = max(tokens, key=tokens.__getitem__)
        if tokens[likeliest] <= _SPOKEN * counts.total():
            return frozenset(found)
        found |= _WORDS[likeliest]
        for word in _WORDS[likeliest]:
            del left[word]
