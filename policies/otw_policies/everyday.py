"""Words so common in talk with a coding agent that one of them alone gives nothing away."""

_ENGLISH = """
able about above accept access account actual add address admin after afterwards again against agent
ago agree ahead alert alias all almost alone already also always amend analytics and another answer
any anyone anything anyway anywhere api apologise apologize app applied approach approval are aren
around array ask assertion assets assume attempt auth authored automatically avatar avoid away back
backend background backwards bad badge banner bar bare base batch because been before behaviour
behind being believe belongs benchmark better between big bigger billing binary bit blame blank
block bot both branch break brief broke broken browser bucket bug build built bullet bump but button
cache call came can cancel cannot care case cause change changelog channel chart check checkout
chinese churn class clean cleanup clear cli click client close cluster cmd code codebase colleague
colour column come command comment commit committed committing common compare compatibility complete
component concise config configurable confirm conflict confusing connect connection console constant
consumer content context continue controller convention conversion convert copy core correct cost
could couldn count coverage covers cpu crash create cron csv current customer cut dashboard data
database date day dayjs dead debug decide decision default delete dependencies dependency deploy
deprecated description design detailed details dev develop diagram did didn diff difference
different directly directory disable discovery disk doc docstring document does doesn doing don done
dont double down draft drop dropped dry duplicated duplicates duplication during each earlier early
easier easy edge edit either else email emoji empty end endpoint english enough entries entry env
error estimate even event ever every everything everywhere exactly example excel exist exit expected
experiment explain explicit export external extra extract facing fail failure fallback false far
faster feature feels fetch few field figure file filter fine finish first five fix flag flaky flat
floats fns folder follow for force forever forget forgot form format formatter forward found four
free fresh from full function future gave general generated german get getting give given goes going
gone good got great green grep group guess guide had half halfway hand handle hang happen happy hard
has hash have haven header heap help here hidden hides hints history hit hmm hold home hook hour how
html hurry idea idempotent ignore image implement implementation import important include indent
indentation index init initials inline input inside install instead instructions integration
interesting interface internal into introduced invoice isn iso issue items its itself japanese
jargon job just keep key kind know korean label last later latest layer layout least leave left
legacy legal less let level libraries library like limit line link lint list live load local lock
log logger logging logic login long look loop lost lot lowercase luxon machine made mail main make
many map march marketing match matter max maybe mean meant memory mention merge mess message method
metric might migration mind minutes missed missing mistake misunderstood mobile mock mockup modal
mode model module moment money monorepo month more most move much must mutex myself name need
neither nested network never new next nice night nil nobody none not note nothing now number odd off
offline old onboarding once one only open opposite option order origin original other otherwise our
out outdated output outside over overview overwritten overwrote own package page panel panics
parallel parse part pass password past paste patch path payment people per performance permission
person pick pin pinned pipeline place plain plan please plugin point polite poll port possible post
pre preamble prefer preference prepare previous print priority private probably problem process prod
product production profile project prompt properly prove provider prs prune public publish pull
purpose push put query question queue quite quote race ran random rate rather raw read readme real
reason rebase red redo refactor reference refresh refund regex registry related release remaining
remember remove rename render replace reply repo report repository reproduce request reset resolve
responses rest restart results resume retries retry return revert review rid right root router row
rule run runner running safari safe said sales same sample save saw say scan scanner scheduler
schema screen screenshot script sdk search second secrets section security see seems select
semicolon send sense sent separate seriously server service session set setting several share she
shell ship short should shouldn show side sidebar sign signature signup silently similar simpler
simplify since single site six size skeleton skip skipped sleep slice slow small snake snapshots
some someone something somewhere sorry sort sounds source spec speed spelling split squash src stack
staging stale start startup state status stay stderr step still stop storage store storybook
straight string struct stuck stuff style subagents sudo suggest suite summarize summary support
supposed sure svg switch sync system tab table tag take talk target task team tell temp ten terminal
test text than thanks that the their them then there these they thing think third this those though
thought threads three through ticket tidy time timeout timezone title today todo token told tomorrow
tone too tool tooltip top total touch track trailing transcript tried true try tsx turn twelve twice
two type typo ubuntu ugh under understand undo units unless unnecessary unrelated until unused
update upgrade upload uppercase urgent url usage use useful user using usually utc valid validate
validation validator values var variable vendor verbose verification verify version view wait want
warning was wasn watch way web webhook week well went were what whatever when whenever where whether
which while whitespace who whole why will window with without won wonder wording work workflow
worktree worse worth would wouldn wrapped write written wrong wrote yeah year yep yes yesterday yet
yml you your yourself zentest
"""

_KOREAN_JAPANESE_CHINESE = """
ァイル イブラ インス ェック エラー キュメ クリー コミッ コメン コント コード ショッ ション スクリ
ストー セージ チェッ ッシュ ッセー テスト デザイ データ トロー トーク トール ドキュ ビュー ファイ
ブラリ ブラン プッシ ページ ミット メッセ メント ュメン ョット ライブ ランチ リンク リーン レビュ
ローラ ンショ ンスト ントロ ークン ーンシ 一下这 一定要 下来做 下这个 不一样 不是这 不要写 不要用
为什么 从现在 你为什 做一个 写一个 加一个 接下来 数据库 日本語 是这个 永远不 用中文 的时候 的测试
订单的 远不要 가해줘 건드리 괜찮아 국어로 그렇게 데이터 돌려줘 되돌려 들어줘 때마다 라이브 마세요
만들어 메시지 명해줘 문서는 반드시 브랜치 브러리 설명해 스크린 습니다 시하지 아니라 아니야 앞으로
에서는 이번만 이브러 이제부 전에는 제부터 주세요 추가하 추가해 컨트롤 크린샷 테스트 트롤러 트에서
틀렸어 파일은 페이지 푸시하 하라고 한국어 합니다 했는데 했습니 했잖아 확인해
"""

_TOOLS = """
alembic angular ansible aws axios babel bash bazel biome black bun cargo clippy cmake conda curl
cypress deno django docker eslint fastapi flask git github gitlab gradle graphql helm java
javascript jest jira json jupyter kotlin kubectl kubernetes lodash markdown maven mocha mypy mysql
nginx node npm npx numpy pandas pip playwright pnpm poetry postgres prettier prisma pydantic pytest
python react redis redux ruff rust sql sqlite svelte tailwind terraform tsc typescript unittest uv
vite vitest vue webpack yaml yarn zod
"""

EVERYDAY = frozenset((_ENGLISH + _KOREAN_JAPANESE_CHINESE).split())
TOOLS = frozenset(_TOOLS.split())
"""These may be the point of a quote, but two texts that share one need not be related."""
