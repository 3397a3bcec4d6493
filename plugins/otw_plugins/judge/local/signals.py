"""Ways of speaking that mark an objection, a rule, or neither, in four languages.

Each signal joins the many wordings of one move, so that the model learns a single weight for
wordings that it never saw. The patterns read one sentence in lower case, without apostrophes.
"""

import re
from functools import lru_cache

from otw_plugins.judge.local.sentences import QUOTED

_LEAD = r"^(?:(?:ok|okay|yeah|yes|so|and|but|oh|ah|also|well|hm+|no|wait|actually|please|pls)\W+)*"
_PAST = (
    r"(?:(?!need\b)\w+ed|did|made|put|wrote|left|took|broke|ran|said|went|got|kept|set|chose|gave"
    r"|built|lost|threw|sent|overwrote|rewrote|misread|misunderstood|forgot)"
)

IMPERATIVE = (
    r"(?!(?:mind|seen|been|heard|thought|had|got|knew|saw|the|an?|in|on|at|true|false|null|empty"
    r"|good|nice|happy|forget how)\b|\w+(?:[^su]s|[^e]ed|ing)\b)[a-z]"
)
"""A bare verb. A bug report that drops its subject, as "never finishes" does, has none."""

_OBJECTING = {
    "no": r"^(?:no+|nope|nah)\b(?! (?:problem|worries|rush|thanks|luck|idea|change))"
    r"|^(?:아니|안 돼)|^(?:いや|だめ|ダメ)|^(?:不对|不行|不是)",
    "halt": rf"{_LEAD}(?:wait(?! for| until)|stop$|stop\W\W|hold on|hang on|whoa)|잠깐|멈춰"
    r"|待って|等等|停下",
    "hesitates": r"^(?:hm+|um+|uh+|erm?|eh|huh|meh)\b|^(?:흠|음)|^うーん|^呃",
    "but": r"^(?:(?:ok|okay|yeah|yes|hm+|sure|right|good|close|almost|thanks)\W+)?(?:but|however"
    r"|except)\b|\bthough\W*$|^(?:그런데|근데|다만)|^(?:でも|ただ)|^(?:但是|不过|可是)",
    "actually": r"\bactually\b|\breally\b|\beven\b|\bat all\b|정말|진짜|本当に|真的|根本",
    "you did": rf"\b(?:you|u|youve|you have) (?:just |also |only |already |\w+ly )?{_PAST}\b"
    r"|\byour (?:\w+ )?(?:change|edit|fix|code|version|approach|commit|plan|solution|impl)"
    r"|네가|니가|你(?:把|这|写的|改|刚才|又)",
    "you failed": r"\b(?:you|u) (?:still |just |also )?(?:didnt|did not|havent|have not|never|forgot"
    r"|missed|ignored|skipped|broke|mis\w+|shouldnt|should not|should have|cant|were (?:supposed"
    r"|meant))|빠뜨|빠졌|깨졌|抜けて|忘れて|漏了|忘了|你没|弄坏",
    "you are": r"\b(?:youre|you are|you keep|you seem)\b(?! right)|what are you doing|뭐 하는"
    r"|何して|你在干",
    "why you": r"\bwhy(?:d| did| are| do| would| have| were| didnt| dont| arent)? (?:you|u)\b"
    r"|\bwho (?:told|asked|said)\b|\breason you\b|왜.*(?:했|었|았|꿨)|누가|(?:なんで|なぜ|どうして).*(?:た|だ)[のん]"
    r"|你(?:为什么|怎么)|[为為]什[么麼](?:把|要|还)|谁让",
    "why we": r"\bwhy (?:not \w|(?:do|did|are|would|cant|dont|arent|didnt|have) we\b|an? |the |all "
    r"|(?:is|was|are) (?:this|that|there|it|these)\b|\w+\W*$)",
    "isnt it": r"\b(?:shouldnt|wouldnt|couldnt|isnt|arent|wasnt|werent|wont|cant|didnt|doesnt"
    r"|dont|havent) (?:we|you|it|this|that|there|these|they)\b|\b(?:can|could|should) we not\b"
    r"|, no\?|\bsurely\b|않아\?|않나|아니야\?|아닌가|(?:じゃ|く|なら)ない[?？]|べきでは|不是应该|不就|不会.*吗",
    "needed?": r"\b(?:do|does|did) (?:we|it|this|that|you) (?:really|actually|even|still|need|have to)"
    r"|\b(?:is|are) .{0,40}(?:necessary|needed)\b|whats the point|\bare you sure\b"
    r"|\bdid you (?:even|actually|just|really)|굳이|필요가 있|わざわざ|必要ある|有必要",
    "just?": r"\b(?:we|you|not|to|it) (?:just|simply)\b|\bsimpl(?:er|ify)\b|\bbetter (?:way|to)\b"
    r"|\b(?:is|be|been) (?:enough|plenty)\b|\bwill do\b|단순하게|シンプルに|だけでいい|简单一点|就够|就行",
    "i said": r"\b(?:i|we) (?:only |just |already |never |\w+ly )?(?:said|told|asked|meant|wanted"
    r"|agreed|discussed|decided|expected|was (?:expecting|hoping|thinking|talking|asking))\b"
    r"|\bi (?:didnt|did not|never) (?:ask|say|want|mean|tell)|\bi mean\b|\bi thought (?:we|you)"
    r"|\bive (?:said|told)|\b(?:supposed|meant) to\b|\bnot what\b|라고 했|랬잖|말한|뜻이|적 없"
    r"|言った|言ってない|頼んで|ほしかった|意味じゃ|我说|说过|说了|我只|没让|意思",
    "i doubt": r"\bi (?:really |still )?(?:dont|do not) (?:think|like|love|want|buy|agree|get why"
    r"|see why|understand why)|\bnot (?:a fan|convinced|happy|sure (?:i|that|this|about|we))\b"
    r"|\bi disagree|\b(?:id|i would) (?:rather|prefer|have)\b|\bi preferred|별로|微妙|不太好|不喜欢",
    "thats not": r"\b(?:thats|that is|this is|its|it is|theyre|those are|these are) (?:\w+ly |still "
    r"|just )?(?:not|no|wrong|incorrect|bad|worse|the (?:wrong|opposite))\b|\b(?:this|that) (?:isnt"
    r"|wasnt|was not|cant be)\b|^not (?:like|that|this|quite|there|in|on)\b|make(?:s no)? sense\b(?<!makes sense)"
    r"|아니잖|아니야|아닌데|아니고|じゃない|ではありません|ことにならない|不是这|这不",
    "wrong": r"\b(?:wrong|incorrect|backwards|misleading|not (?:right|correct|true))\b|틀렸|잘못"
    r"|違[ういっ]|間違|おかしい|错了|不对",
    "too much": r"\btoo (?:\w+)|\bover-?(?:kill|engineer|complicat)|\b(?:unnecessar|redundant|pointless"
    r"|useless|excessive|complicated|duplicat)|\bno need\b|\b(?:dont|do not) need\b|\ba bit much"
    r"|너무|과한|필요 없|すぎ|過ぎ|要らな|いらな|太.{1,4}了|过度|多余|没必要",
    "poor": r"\b(?:hack\w*|ugly|mess\w*|fragile|brittle|confusing|weird|odd|awkward|worse|terrible"
    r"|awful|horrible|sloppy|lazy|clunky|noisy|noise|band-?aid|workaround|inconsistent|cheating"
    r"|unrelated|harder|made (?:\w+ )?up|guess(?:ed|ing)|hid(?:es|ing)|masks?|silently|properly)\b"
    r"|어색|제대로|不自然|ちゃんと|好好",
    "anger": r"\b(?:wtf|ffs|ugh|seriously|come on|kidding|damn|fuck\w*|shit\w*|the hell|stupid"
    r"|dude|bro)\b|\?[?!]|!\?|장난|어떡해|ふざけ|开什么玩笑|怎么能",
    "undo": r"\b(?:revert|undo|roll (?:\w+ )?back|restore|redo)\b|\b(?:put|change|bring|go|move|add"
    r"|switch) (?:\w+ ){0,4}back\b|되돌|원복|복구|戻して|やり直|書き直|改回|撤回|恢复|重写",
    "remove it": r"\b(?:remove|delete|drop|cut|get rid of|take out) (?:that|those|this|these|it|them)\b"
    r"|지워|消して|删掉|去掉",
    "instead": r"\binstead\b|\brather than\b|(?:,| and| but) not\b|말고|대신|아니라|じゃなく|ではなく"
    r"|代わりに|而不是|[，,]不是",
    "dont": rf"(?:{_LEAD}|[,;:-] ?|\b(?:and|but|so|just|please) )(?:dont|do not|lets not|avoid)\b"
    r"(?! (?:worry|forget|know|mind))|지 ?마|지 말|면 안|ないで|うな$|るな|てはだめ|いけません|不要|[别別](?!的|担心)|不许|不能|不该",
    "should": r"\b(?:this|that|it|these|those|they) (?:\w+ )?(?:should|belongs?|needs? to|has to"
    r"|must)\b|\bshouldve\b|\bshould have\b|어야지|해야|べき|应该",
    "should not": r"\b(?:shouldnt|should not|should never|should only|mustnt|must not)\b|\bwe (?:dont"
    r"|do not|cant|never)\b",
    "exists": r"\balready (?:have|has|an?|is|in|exists?|does|there)\b|\b(?:the|our) existing\b"
    r"|\bwe have an?\b|\breuse\b|이미 있|既存の|もう入って|已经有|现有的",
    "keep": rf"{_LEAD}(?:keep(?! going)|leave|only|just)\b|\balone\b|만 (?:건드|수정)|だけ|^只",
    "use": rf"{_LEAD}(?:(?:can|could|should) (?:we|you) |lets |we should )?use\b",
    "scolds": r"잖아|잖아요|じゃん|でしょ|よね|だよ|はずですが|啊$|呢$",
}

_LASTING = {
    "from now on": r"\bfrom (?:now|here) on\b|\b(?:going|moving) forward\b|\bin (?:the )?future\b"
    r"|\bnext time\b|\bhenceforth\b|\bfuture reference\b|\b(?:as a|general|house|new|hard) rule\b"
    r"|\bin general\b|^rule\b|^remember(?::|,| that| to)|\bkeep in mind\b|\bby default\b"
    r"|앞으로|이제부터|지금부터|다음부터|기억해|규칙|今後|これから|次から|覚えて|ルール|以[后後]|今后|从现在|下次|记住|规[则矩]",
    "never": rf"(?:{_LEAD}|[,;:] |\b(?:and|we|you|so|should|must|please) )never {IMPERATIVE}"
    r"|\bever\b|\b(?:banned|forbidden)\b|절대|금지|다시는|絶対|禁止|二度と|永[远遠]|绝对|严禁",
    "always": rf"(?:{_LEAD}|[,;:] |\b(?:and|we|you|should|must|please|to|are|is) )always {IMPERATIVE}"
    r"|항상|언제나|반드시|꼭|常に|必ず|いつも|一律|始[终終]|必须|务必|一定要",
    "each time": r"\b(?:every|each|any) (?:single )?time\b|\bwhen(?:ever)? (?:you|i ask|i say)\b"
    r"|\b(?:every|each|all) (?:new|commit|change|edit|pr)\b|\beverywhere\b|매번|때마다|毎回|每次",
    "again": r"\byou (?:keep|always)\b|\bhow many times\b|\b(?:second|third|last) time\b|^again with"
    r"|\bagain[?!]|\b(?:said|told you) (?:this )?before\b|몇 번|또 |何度|また|多少遍|又",
    "stop doing": r"\b(?:stop|quit|refrain from|mind not) \w+ing\b|\bno more\b|그만|やめて|[别別]再",
    "we use": r"\bwe (?:only |always |dont |do not )?(?:use|prefer|do|write|run|keep)\b|\bin (?:this|our) "
    r"(?:repo|project|codebase|code|app|team)|\bconvention|\bour (?:style|\w+ are)\b|우리|프로젝트에서"
    r"|うち|プロジェクトでは|我们|这个项目",
    "first do": r"\bbefore (?:you|every|each|any|\w+ing)\b|\bwithout (?:asking|checking|telling|my)\b"
    r"|\bunless i\b|\b(?:ask|check with) (?:me )?(?:first|before)\b|전에|前に|勝手に|之前|擅自",
    "no things": rf"{_LEAD}no (?!need|problem|worries|rush|thanks|luck|idea|change|no\b|that|i\b)\w",
    "manner": r"\b(?:concise|verbose|brief|shorter|emojis?|apolog\w+|jargon|answers?|reply|recap"
    r"|prose)\b|대답|답변|이모지|回答|答えて|絵文字|表情",
    "once": r"\b(?:this (?:once|time|one|pr|case)|for now|right now|today|yet)\b|이번|今回|这次|暂时",
    "points": r"\b(?:that|this|those|these|it|them)\b|그거|그건|이건|それ|これ|这个|那个",
}

_HARMLESS = {
    "praise": r"\b(?:thanks?|thx|great|nice|perfect|cool|awesome|lgtm|love it|good|works|makes sense"
    r"|fine|agreed?|fair)\b|고마|감사|좋|ありがと|いいね|良さ|谢谢|不错|挺好",
    "yes": r"^(?:yes|yep|yeah|sure|ok|okay|right|go ahead|go on|continue)\b|^(?:응|네)|^(?:はい|うん)|^[好嗯行]",
    "next": rf"{_LEAD}(?:now|next|then)\b|\b(?:also|as well|too\W*$|another|follow-?up)|다음|도 |次[はの]|も[作追入更確]"
    r"|再[加做写开看]|接下来|下一个",
    "task": rf"{_LEAD}(?:now |(?:can|could|would) (?:you|we) (?:please |also )?|lets )?(?:add|create|write"
    r"|implement|build|fix|update|run|check|look|review|show|explain|list|investigate|find|open|test"
    r"|try|start|give|help|set up|take a look|address|continue|document|summari[sz]e)\b|추가|만들어|追加|作って|加一个|写一个",
    "ship": r"\b(?:commit|push|merge|rebase|ship|deploy|pr)\b",
    "asks": rf"{_LEAD}(?:what|how|where|which|when|who|is there|are there|does|do we have|any)\b"
    r"|어떻게|어디|뭐|どう[なす]|どこ|どれ|什么|哪|多少",
    "wonders": r"\bwhat (?:do you think|about|if|would)\b|\b(?:maybe|wonder\w*|curious|should we|could we)\b",
    "bug": r"\b(?:fail(?:s|ed|ing|ure)?|errors?|crash\w*|exception|broken|hangs?|times? out|timing out"
    r"|bug)\b|\b(?:doesnt|does not|didnt|not|wont) (?:work|load|show|start|render|open)|\bi (?:get|got"
    r"|see|tried|ran)\b|\bim (?:getting|seeing)\b|에러|실패|안 (?:되|나|열|보)|エラー|動かない|出ない|报错|失败|打不开",
    "still": r"\bstill\b|\bsame (?:error|issue|problem|failure)|아직|여전히|まだ|还是",
    "my fault": r"\bmy (?:bad|mistake|fault)\b|^(?:sorry|oops)\b|\bi was wrong|\bchanged my mind"
    r"|\bnever ?mind\b|\bi forgot|미안|실수|ごめん|すみません|抱歉|不好意思",
    "i cannot": r"\bi (?:dont|do not|cant|didnt) (?:know|see|have|find|mind|remember|reali[sz]e)\b"
    r"|모르겠|わからない|不知道|不太?确定",
    "closes": r"\bthats (?:all|it|fine|ok)\b|\bnothing else\b|\bno (?:thanks|problem|worries)\b|\bnot (?:yet|now)\b"
    r"|\bdont worry\b|\bill \w+|됐어|괜찮|以上です|大丈夫|不用了|就这些|没关系",
    "reported": r"\b(?:review(?:er|ers)?|bot|feedback|comments?|someone|they|customer|docs)\b.{0,20}"
    r"(?:\bsays?\b|\bsaid\b|\basked\b|\bleft\b|:)|https?://",
}

_SIGNALS = {
    name: re.compile(pattern) for name, pattern in (_OBJECTING | _LASTING | _HARMLESS).items()
}
OBJECTING = frozenset(_OBJECTING)
POINTED = frozenset(
    {"you did", "you failed", "you are", "why you", "isnt it", "i said", "i doubt", "thats not"}
    | {"undo", "remove it", "instead", "dont", "exists", "needed?", "too much", "no", "scolds"}
)
"""The objecting signals that are seldom there for another reason."""
STANDING = frozenset({"from now on", "never", "always", "each time", "we use", "first do"})
"""One of these must be there for words with nothing to object to to be a rule."""


def plain(text: str) -> str:
    """Fold away what people type differently: case, apostrophes, emphasis and spacing.

    Quoted sentences go too, since they are someone else's.
    """
    return " ".join(re.sub(r"['’*`]", "", QUOTED.sub("_", text).lower()).split())


@lru_cache(maxsize=256)
def signals(sentence: str) -> frozenset[str]:
    text = plain(sentence).rstrip(".。")
    return frozenset(name for name, pattern in _SIGNALS.items() if pattern.search(text))
