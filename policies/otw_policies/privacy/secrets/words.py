"""The words that speak of secrets, as regular expressions over lower-case text."""


def any_of(words: str) -> str:
    """Make one pattern of those that spaces divide. In them, `~` stands for a space."""
    return f"(?:{'|'.join(words.split()).replace('~', ' ')})"


PASSWORD = any_of("""
    pass(?:word|wd|phrase|code|~word|~phrase|wort|ord(?:et)?)? pwd? psk pin(?:~?code)? kennwort
    contraseña contrasena contrasenya clave senha palavra-passe mot~de~passe mdp wachtwoord
    hasło haslo heslo lösenord(?:et)? adgangskoden? kodeord(?:et)? salasana jelsz[óo] parol[aă]
    şifre(?:si)? lozinka пароль паролем парола κωδικός mật~khẩu kata~sandi
    비밀~?번호 비번 암호(?!화) 패스워드 パスワード パスフレーズ パスワ
    access~code encrypted~with 暗証番号 合言葉 密码 密碼 口令
""")
KEY = any_of("""
    (?:totp|[2m]fa|otp)(?:~seed)? (?:recovery|backup|activation)~codes?
    token secret key credentials? bearer pat schlüssel geheimnis secreto segredo segreto llave
    chave chiave clé clef jeton sleutel klucz klíč nyckel nøgle anahtarı? токен ключ секрет
    토큰 시크릿 키 トークン シークレット キー 鍵 密钥 秘钥 密鑰 金鑰 令牌 權杖
""")
LOGIN = any_of("""
    log(?:ged)?[~-]?(?:in|on)s? sign(?:ed)?[~-]?in creds credentials? account auth(?:enticate)?
    user(?:name)? zugang(?:sdaten)? anmeld(?:en|ung|edaten) einloggen benutzer(?:name)?
    credenciales credenciais credenziali usu[aá]rio acces+o identifiants? connecte-toi utilisateur
    utente inloggen inloggegevens logowanie логин доступ учётка учетка
    계정 로그인 아이디 アカウント ログイン 账号 帐号 账户 帳號 登录 登入 用户名
""")

OWNER = any_of("""
    for of on to in at für fuer vom von zum zur des de del du pour para do da per di della dell'
    voor van dla för til для от к на i you we that which que
""")
"""Begins the words that say whose password it is."""
IS = any_of("""
    is was be 's ist lautet war es era sería est c'est était é è e' jest je är er este это
    : ： (?<=~)= -> => → — – -(?=~)
    은 는 이 가 を は が 를 을 是 为 為 改成 改为 改為 设为 设置为 设置成 换成 就是
""")
BECOMES = any_of("to auf zu en à a por para naar na till til на")
FILLER = any_of("""
    now still just actually simply always currently should will must has been set changed reset
    updated literally jetzt nun ahora maintenant agora ora nu teraz теперь 现在 已 都 也 、
""")
CHANGE = any_of(r"""
    set reset chang\w+ updat\w+ rotat\w+ setz\w* änder\w* cambi\w+ mud\w+ alter\w+ zmie\w+
    смени\w* поменя\w*
""")
AS = any_of(
    "as is was for als ist como es comme est come é è jako как это 를 을 가 이 を が 作为 是"
)
CLAUSE_END = r"(?:[.,;!)]*(?:[ \t]*(?:[\r\n(#]|\Z))|[.,;!)]+\s|[。，、！]| ?{})".format(
    any_of(r"""
        (?:for|on|and|if|now|so|but|btw|too|then|again|everywhere|und|et|y)\b -~ —
        です だよ でお 입니다 이야 야 이에요 예요 임 이고
    """)
)

NOT_A_CREDENTIAL = frozenset(
    """
    first second third single next last render shadow compiler lint proxy fastcgi uwsgi multi tests
    test's all checks they should will must to not by com sur over under tres
    cache primary foreign sort partition idempotency public pub publishable site host object s3 row
    map dict lookup translation i18n routing shard dedupe dedup storage query react gpg design
    color colour css theme spacing page continuation cursor cancellation eos bos pad unk start end
    stop max min unexpected existing no ask
    """.split()
)
"""Before `pass`, `key`, `token` or `secret`, these give the word another meaning."""
PUBLIC = any_of(r"""
    u?u?ids? guid cid sha\d* md5 hash(?:es)? digest checksum integrity commit revision rev revert
    cherry-pick checkout fingerprint thumbprint etag nonce public pubkey publishable address trace
    request ssh-\w+ ecdsa-[\w-]+ base64 cursor version build order doc sheet folder file
""")
"""Says that the random text after it is no secret."""

USUAL_PASSWORDS = frozenset(
    """
    admin root toor guest postgres mysql redis oracle test demo dev changeme changeit letmein
    welcome secret master qwerty default ubuntu docker
    """.split()
)
PLACEHOLDERS = frozenset(
    """
    none null nil undefined true false yes no on off str string bytes int bool boolean number any
    text varchar required optional secretstr redacted hidden masked empty placeholder example dummy
    sample todo tbd fixme value foo bar await new self this include inherit omit same-origin bearer
    basic unknown user username n/a
    """.split()
)
DESCRIPTIONS = frozenset(
    """
    correct incorrect okay weak blank invalid unsafe secure insecure plaintext cleartext stolen
    forgotten unset yours ours theirs elsewhere mandatory temporary present absent clear shown sent
    lowercase uppercase alphanumeric numeric unique compulsory obsolete complex garbage gibberish
    opaque fake bogus static unchanged nonempty secret sensitive overkill rubbish legit awful
    argument parameter switch anymore flag args param policy strength expiry entropy recovery vault
    manager hint salt column property checker generator meter keychain keyring bitwarden lastpass
    keepass doppler stdin prompt protection mismatch length grant spray history nowhere whatsoever
    falsch richtig korrekt leer geheim sicher unsicher schwach stark kurz lang pflicht abgelaufen
    vergessen bekannt unbekannt gleich dasselbe anders nicht egal hier dort immer niemals
    incorrecta correcta obligatoria segura insegura larga corta secreta nueva misma requerida
    nunca siempre errada forte fraca curta longa mesma incorreta correta
    faux mauvais obligatoire vide requis faible court jamais toujours
    sbagliata corretta debole vuota obbligatoria verkeerd onjuist fout leeg verplicht verlopen
    geheim zwak wymagane niepoprawne
    """.split()
)
"""With the everyday words, what is said about a password, and is not the password."""
DESCRIBING_ENDING = any_of("""
    ed ing (?<!f)ly ble ive ous less ful ional ical tions? sions? ments? ity ness ance ence
    lich ig iert ung ad[ao] id[ao] at[ao] ut[ao] oria oire
""")

TERMS = any_of(r"""
    argon2(?:id|i|d)? [bs]crypt(?:js)? yescrypt pbkdf2 sha-?\d{1,3}(?:sum)? md[45] blake[23]b?
    aes-?(?:128|192|256)? rsa-?\d{4} (?:ed|x|curve)25519 x?chacha20 poly1305 [hrep]s(?:256|384|512)
    base-?(?:32|36|58|62|64) b64 utf-?(?:8|16|32)(?:mb4)? latin-?1 oauth-?[12] auth0 saml2 fido2 u2f
    [2m]fa x\.?509 pkcs#?\d{1,2} p12 1password zxcvbn libsodium i18n l10n a11y e2e k[38]s \bs3\b ec2
    route53 ipv[46] wpa[23] (?:rfc|iso|cve|cwe|nist|sp|fips|soc|pci)-?\d[\d-]* boto3 psycopg[23]
    sqlite3 neo4j log4j u?int(?:8|16|32|64) v\d$ (?:office|o|m)365 fail2ban
    [a-z]+\d+k_base
    (?:node|python|java|php|postgres(?:ql)?|mysql|ubuntu|debian|windows|android)-?\d\d?(?![\da-z])
    (?:vue|react|angular|rails|django|html)-?\d\d?(?![\da-z])
    \b(?:pg|win|ios|tls|ssl|http|es|gpt)-?\d\d?\b
""")
"""Names in the trade that have digits, or that are often said right after "password"."""
