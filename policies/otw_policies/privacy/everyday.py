"""Words so common in talk with a coding agent that one of them alone gives nothing away."""

_ENGLISH = """
abbreviations able about above accept access accordingly account accuracy across activate active
actual add address admin adr after afterwards again against age agent ago agree ahead alert alias
all almost alone along already also always amend amounts analytics and another answer any anyone
anything anyway anywhere api apologise apologize app applied appreciate approach approval approve
architecture archive are aren argument arm around array ask assertion assets assume attempt
attribute attribution audience audit auth authored auto automatically avatar avoid away back backend
backfill background backoff backport backwards bad badge banner bar bare base baseline batch because
been before behaviour behind being believe belong below benchmark better between big bigger billing
binaries binary bit bite blame blank block blog bold bool bot both box branch break brief bring
broke broken browser btw bucket bug build built bullet bump but button cache calculator call came
can cancel cancelled cannot capitals care carry case cast cat catch cause cert change changelog
channel chart check checkbox checklist checkout chinese churn class clean cleanup clear cli click
client clone close cluster cmd code codebase colleague colour column com come command comment commit
committed committing common compare comparison compatibility complain complete completion
complicated component compute concise config configurable configure confirm confirmation conflict
confusing connect connection consider consistent console constant constructor consumer contain
containers content context continue contradict contributing control controller convention
conversation conversion convert cookie cool copied copy core corp correct cost could couldn count
counters couple course cover coverage cpu crash create credentials critical cron cropping css csv
curious current custom cut dark dashboard data database date day dayjs dead debounce debug decide
decimals decision default delete demo denied depend dependencies dependency deploy deprecated
describe description design detailed details dev develop devices diagram did didn diff difference
different directly directories directory disable disagrees discovery discussed disk dismiss
dispatcher doc docstring doctor document does doesn doing domain don done dont double down downloads
draft drive drop dropped dry dump duplicate duplication during dynamic each earlier early easier
easy edge edit eight either elements eleven else email emoji empty end endpoint engine english
enough entries entry enum env environment error escape estimate even event eventually ever every
everything everywhere exact example excel except exceptions exec exist exit expect experiment expire
explain explicit export expose external extra extract facing factories fail failure fair fallback
falls false fan far faster fault feature feels fetch few field figma figure file filter fine finish
fire first fit five fix fixtures fixups flag flaky flat floats flow fns focus folder follow font
footer for force forever forget forgot fork form format formatter formatting forward found four free
freeze fresh from full function further future gateway gave general generate generic german get
getting gitignore give given global goes going gone good got graph great green grep group grown
guess guide hack had hadn half halfway hand handle hang happen happy hard hardcode has hash hasn
have haven head health heap held help here hidden hide hints history hit hmm hold home homebrew
honest hook host hour how however html http hurry idea idempotent ids ifs ignore image implement
implementation import important include inconsistent indent indentation index init initials inject
inline input inside install instead instructions integration interesting interface internal
interrupted interval into introduced invalidation invent investigate invite invoice involved isn iso
issue item its itself japanese jargon job jumped june just keep kept key keyboard kill kind know
known korean label large last later latest layer layout lazy leak least leave left legacy legal less
let letter level lib libraries library lifecycle like limit line link lint list literals live load
local locale lock lockfile log logged logger logging logic login long look lookups loop lost lot
love lower lowercase lunch luxon machine macos made magic mail main make managed manager manual many
map march marked marketing match math matter max may maybe mean meant meantime meeting member memory
mention merge mess message method metric might migrate migration mine minimal minimum minute
misleading missed missing mistake misunderstood mobile mock mockup mod modal mode model modify
module moment money monorepo month more most move much multi must mutex myself name neat necessary
need negative neither nested network never new next nice night nil nobody noise noisy none normally
not note nothing notifications notify now number obvious odd off offline offset often old onboarding
once one only open openapi opinion opposite option optional order ordercontroller origin original
other otherwise our out outage outdated output outside over overkill override overview overwritten
overwrote own package page pain panel panics parallel parse part pass password past paste patch path
pattern pause payment pdf people per perfect performance permission person phase phone pick pie pin
ping pinned pipeline pkg place placeholders plain plan please pls plugin plus point pointless polite
poll port positives possible post practice pre preamble prefer preference prefix prepare pretty
preview previous print priority private probably problem process prod product production profile
progress project prompt proper proposal propose prove provider prs prune public publish pull purpose
push put putting queries query question queue quit quite quote race raise ran random rate rather raw
read readme ready real reason rebase rebuild recommend recommendation record recover red redesign
redirect redo refactor reference refresh refund regenerate regex region registry related relative
release reliably reload rely remaining remember remove rename render repeats replace reply repo
report repository reproduce request required reset resolve respect response rest restart restore
results resume retries retry return reuse revert review reworded rewrite rewrote rid right role
rollout root rotated route row rule run runblocking runner running safari safe said sales same
sample save saw say scan scanner scheduler schema scratch screen screenshot script scrolling sdk
search second secret section security see seem seen select self semicolon send sense sent sentences
separate seriously server service session set setting setup seven several shall share she shell ship
shipped short shortcut should shouldn show shown side sidebar sign signature signup silence silent
similar simple simplify simply since single site six size skeleton skip skipped sleep slice slow
slowest small sms snake snapshot solve some somehow someone something sometimes somewhere sorry sort
sound source space spanish speak spec special specific speed spell spinner split squash src ssh
stable stack staging stale standard start startup state status stay stderr stdout step stick still
stop stopped storage store storybook straight strange string strong struct structure stuck stuff
style sub subagents subject submit such sudo suggest suggestion suite summarize summary support
supposed sure suspect suspicious svg swapped swift switch symlink symptom sync system tab table tag
take taken talk target task team technical tell temp template ten tenant tense terminal ternaries
test testutil text than thanks that the their them theme themselves then there these they thing
think third thirty this those though thought threads three through throwing ticket tidy time timeout
timezone title tmp today todo together toggle token told tomorrow tone too tool tooltip top total
touch tour trace track trailer trailing train transcript translate treat trick tried tries
troubleshooting true try tsx tty turn twelve twenty twice two type typo ubuntu ugh uncommitted
undefined under underscore understand undo unique unit unless unnecessary unreachable unrelated
unskip unsure until unused update upgrade upload uppercase ups urgent url usage use useful user
using usual utc utils valid validate validation validator value var variable variants vendor venv
verbose verification verify version very view visible vpn wait walk want warning was wasn watch way
web webhook week welcome well went were weren what whatever when whenever where whether which while
whitespace who whoa whoever whole why will window wire with without wizard won wonder wording work
workaround workflow worktree worried worse worth would wouldn wow wrapped wrapper wraps write
written wrong wrote yeah year yep yes yesterday yet yml you your yourself zentest zero
"""

_KOREAN_JAPANESE_CHINESE = """
ァイル イブラ インス インラ ェクト ェック エラー ォルダ キュメ キーマ クリー グイン グラン コミッ
コメン コント コード サーバ ザイン ショッ ション ジェク スキー スクリ スタイ ストー セージ タイル
チェッ チーム ッシュ ッセー テスト デザイ デプロ データ トロー トーク トール ドキュ ビュー ビルド
ファイ フォル フォー フルー ブラリ ブラン プッシ プロイ プロジ ベース ページ ボタン ミット メッセ
メント モード ュメン ョット ライブ ライン ランチ ラント リロー リンク リーン ルーボ ルール レビュ
ログイ ロジェ ロード ローラ ンショ ンスタ ンスト ントロ ンプル ンライ ークン ーショ ーバー ーンシ
一下这 一个不 一定要 一律用 一律走 下一个 下来做 下这个 不一样 不好意 不是这 不要写 不要加 不要用
不需要 个文件 个链接 个项目 中文回 为什么 之前必 之后再 交信息 什么都 从现在 付页面 以后加 会怎么
你为什 你怎么 候返回 做一个 做支付 先问我 内联样 再加一 写一个 写法不 初期化 前必须 加一个 单的接
原来的 同样的 在应该 大丈夫 太重了 失败的 好意思 对不要 必须先 怎么样 总结文 我们的 我没要 我没让
我说的 接下来 推送到 提交信 支付页 数据库 整理了 文回答 日本語 时候返 是测试 是这个 是这样 有没有
有这个 本来就 来做支 每次都 永远不 没有这 没要求 没让你 没问题 测试里 现在应 现在起 现有的 用中文
用咕噜 用现有 用福禄 的代码 的接口 的文件 的时候 的测试 的结构 的问题 看一下 看过了 福禄博 结文档
给我看 绝对不 而不是 联样式 要先问 解释一 订单的 试里不 说的是 败的测 跑一下 过测试 这个项 这么做
这样不 这次不 这里用 远不要 释一下 页面都 가하면 가하자 가해줘 가했습 같아요 건너뛰 건드리 고마워
괜찮아 국어로 그대로 그런트 그렇게 기화하 끝나면 내용이 너뛰어 넣어줘 니잖아 다르잖 다음부 다음에
다음은 덮어쓰 데이터 데이트 돌려줘 되는데 되돌려 드에서 들어줘 때마다 라이브 러에서 로고침 로그인
로젝트 롤러에 르잖아 리했습 마세요 만들어 메시지 명해줘 모르겠 문서는 물어보 반드시 베이스 보여줘
부분만 부탁해 브랜치 브러리 사용해 새로고 색상은 생성해 설명해 설치했 스크린 스키마 스타일 스트도
스트를 스트에 습니다 시지가 시하지 식으로 실패하 씁니다 아니고 아니라 아니야 아니잖 앞으로 어떡해
어떻게 어보지 업데이 없는데 없어요 에러가 에서는 원가입 원인이 으로는 음부터 의존성 이름을 이번만
이브러 이제부 이지를 이터를 이트해 인라인 인했어 있는지 있어야 있잖아 작성해 잘못된 전에는 정하지
제부터 젝트에 주석은 주세요 진행해 찮아요 처리했 초기화 추가하 추가해 추가했 칙이야 커밋하 커밋해
컨트롤 컴포넌 크린샷 테스트 토큰만 트롤러 트에서 트해줘 틀렸어 파일은 파일을 패하는 페이지 포넌트
푸시하 푸시했 프로젝 플러보 하라고 한국어 합니다 했는데 했습니 했어요 했잖아 확인해 확인했 회원가
"""

_TOOLS = """
alembic angular ansible aws axios babel bash bazel biome black bun cargo clippy cmake conda curl
cypress deno django docker eslint fastapi flask git github gitlab gradle graphql helm java
javascript jest jira json jupyter kotlin kubectl kubernetes lodash markdown maven mocha mypy mysql
nginx node npm npx numpy pandas pip playwright pnpm poetry postgres prettier prisma pydantic pytest
python react redis redux ruff rust sql sqlite svelte tailwind terraform tsc typescript unittest uv
vite vitest vue webpack yaml yarn zod
"""

_SHORT = """
ah ai am an as at be by cd ci cp db de do eg eh el en er es et go gh ha he hi hm id ie if il im in
io ip is it js kb la le ll ln ls mb md me ms mv my no of oh ok on or os pr ps py qa re rm rf sh so
to ts ty ui um un up us ux ve vm vs we zu
不 别 要 用 里 这 那 有 没 给 对 到 从 为 再 先 会 能 说 写 做 改 加 提 看 来 去 上 下
中 个 只 还 让 被 跑 删 使用 测试 代码 文件 提交 项目 运行 安装 修改 删除 添加 配置 依赖 函数
方法 变量 命令 脚本 目录 分支 合并 推送 发布 部署 版本 说明 文档 注释 日志 错误 问题 接口 数据
页面 组件 样式 格式 类型 名字 命名 回答 回复 中文 英文 永远 总是 一律 必须 应该 直接 已经 现在
之前 之后 每次 所有 任何 其他 如果 因为 所以 但是 然后 而且 或者 还是 只有 不用 提到 提及 记住
注意 确认 检查 完成 通过 失败 成功 更新 创建 生成 构建 编译 执行 处理 实现 功能 需求 用户 客户
环境 生产 开发 本地 服务 请求 返回 参数 结果 内容 信息 消息 时间 工具 明白 知道 好的 谢谢 继续
开始 保持 简单 自动 手动 默认 统一 出现 地方 名称 里面 这里 这样 一定 绝对 禁止 避免 実行 変更
修正 削除 追加 確認 作成 設定 関数 変数 名前 必要 絶対 今後 場合 本番 環境 開発 説明 英語 完了
失敗 対応 処理 実装 機能 問題 毎回 全部 自動 手動 言及 記載 了解 以下 以上 今回 最初 ログ バグ
タブ タグ キー パス メモ 코드 파일 커밋 함수 변수 이름 주석 문서 사용 설치 실행 수정 삭제 추가
확인 배포 버전 로그 에러 오류 문제 기능 설정 항상 절대 다시 먼저 지금 이제 여기 거기 이거 그거
우리 모든 모두 그냥 직접 대신 말고 아니 정말 빌드 푸시 머지 타입 폴더 서버 화면 답변 설명 작업
내용 결과 경우 부분 전에 언급 노트 영어 한글 제발 계속
"""

SHORT = frozenset(_SHORT.split())
"""Those of one or two letters."""
EVERYDAY = frozenset((_ENGLISH + _KOREAN_JAPANESE_CHINESE).split())
TOOLS = frozenset(_TOOLS.split())
"""These may be the point of a quote, but two texts that share one need not be related."""

_ENDINGS = ("s", "es", "d", "ed", "ing", "ly", "er")


def is_everyday(word: str) -> bool:
    """For a word in lower case, with or without an English ending."""
    bases = (word.removesuffix(ending) + e for ending in _ENDINGS for e in ("", "e"))
    return word in EVERYDAY or not EVERYDAY.isdisjoint(bases)
